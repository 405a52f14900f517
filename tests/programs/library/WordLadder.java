import java.util.*;
import java.util.function.*;
import java.util.stream.*;

/** A functional style: lazy lists, memoised recursion, collectors and parallel streams. */
public class WordLadder {
    record Lazy<T>(T head, Supplier<Lazy<T>> tail) {
        Lazy<T> filter(Predicate<T> keep) {
            return keep.test(head) ? new Lazy<>(head, () -> tail.get().filter(keep)) : tail.get().filter(keep);
        }
    }

    static Lazy<Integer> from(int n) {
        return new Lazy<>(n, () -> from(n + 1));
    }

    static Lazy<Integer> sieve(Lazy<Integer> numbers) {
        return new Lazy<>(numbers.head(), () -> sieve(numbers.tail().get().filter(n -> n % numbers.head() != 0)));
    }

    static final Map<Integer, Long> MEMO = new HashMap<>();

    static long fibonacci(int n) {
        return n < 2 ? n : MEMO.computeIfAbsent(n, k -> fibonacci(k - 1) + fibonacci(k - 2));
    }

    public static void main(String[] args) {
        System.out.println(Stream.iterate(sieve(from(2)), primes -> primes.tail().get()).skip(95).limit(5).map(Lazy::head).toList());
        try {
            fibonacci(30);
        } catch (ConcurrentModificationException e) {
            System.out.println("the memo changed under computeIfAbsent");
        }
        List<String> words = """
                cold cord card ward warm \
                word worm corm wold bold""".lines().flatMap(line -> Arrays.stream(line.split(" "))).toList();
        BiPredicate<String, String> near = (a, b) -> IntStream.range(0, 4).filter(i -> a.charAt(i) != b.charAt(i)).count() == 1;
        List<List<String>> ladders = Stream.iterate(List.of(List.of("cold")), level -> level.stream()
                        .<List<String>>mapMulti((path, next) -> words.stream().filter(word -> near.test(word, path.getLast()) && !path.contains(word))
                                .forEach(word -> next.accept(Stream.concat(path.stream(), Stream.of(word)).toList()))).toList())
                .flatMap(List::stream).filter(path -> path.getLast().equals("warm")).limit(3).toList();
        System.out.println(ladders);
        System.out.println((Object) words.parallelStream().flatMapToInt(String::chars).mapToObj(Character::toString)
                .collect(Collectors.groupingBy(Function.identity(), TreeMap::new, Collectors.counting())));
        System.out.println(LongStream.rangeClosed(1, 20_000).parallel().mapToDouble(n -> n % 7).summaryStatistics());
        System.out.println((Object) words.stream().gather(Gatherers.mapConcurrent(3, (String word) -> word.toUpperCase()))
                .collect(Collectors.teeing(Collectors.minBy(String::compareTo), Collectors.summingInt(String::length), Map::entry)));
    }
}
