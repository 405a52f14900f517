import java.math.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.stream.*;

/** The exceptions that beginners meet, with their messages. */
public class BeginnerMistakes {
    static class Node {
        Node next;
        int[][] grid = new int[2][];
        Integer count;
    }

    sealed interface Shape {}

    enum Suit { CLUBS }

    record Dot(Node at) implements Shape {}

    public static void main(String[] args) {
        Node node = new Node();
        Map<String, Integer> ages = new HashMap<>();
        Object[] names = new String[1];
        Object list = new ArrayList<>();
        List<Callable<?>> mistakes = List.of(
                () -> node.next.next, () -> node.grid[1][0]++, () -> node.count + 1, () -> ages.get("Al") > 3, () -> node.grid[0].length,
                () -> { synchronized (node.next) { return 0; } }, () -> { switch ((String) names[0]) { default: return 0; } },
                () -> { Shape none = null; return switch (none) { case Dot(Node at) -> at; }; },
                () -> names[0] = 1, () -> (String) list, () -> (Node) list, () -> (int[]) (Object) names, () -> new int[2][-1], () -> 1L % args.length,
                () -> "abc".charAt(3), () -> "abc".substring(2, 1), () -> new StringBuilder().deleteCharAt(0), () -> "a+".split("+"),
                () -> Integer.parseInt("1 "), () -> Integer.parseInt("2147483648"), () -> Double.valueOf("1,5"), () -> Math.toIntExact(1L << 40),
                () -> String.format("%d", 1.5), () -> String.format("%s %s", 1), () -> new Scanner("x").nextInt(), () -> new Scanner("").nextLine(),
                () -> new ArrayList<>().get(0), () -> Arrays.asList(1).add(2), () -> List.of(1).set(0, 1), () -> Map.of(1, 2, 1, 3),
                () -> new TreeSet<>().add(node), () -> new PriorityQueue<>(List.of(1, "a")), () -> new ArrayDeque<>().add(null), () -> Optional.empty().get(),
                () -> Arrays.copyOfRange(names, 2, 1), () -> { System.arraycopy(names, 0, names, 1, 1); return 0; },
                () -> { System.arraycopy(new int[1], 0, new long[1], 0, 1); return 0; }, () -> { System.arraycopy(new Object[] {1}, 0, names, 0, 1); return 0; },
                () -> { System.arraycopy("a", 0, names, 0, 1); return 0; }, () -> { System.arraycopy(new int[1], -1, new int[1], 0, 1); return 0; },
                () -> Stream.of("a", "b").collect(Collectors.toMap(String::length, s -> s)), () -> { var s = Stream.of(1); s.count(); return s.count(); },
                () -> BigDecimal.ONE.divide(new BigDecimal(3)), () -> LocalDate.of(2025, 2, 29), () -> LocalTime.parse("7:00"), () -> Suit.valueOf("clubs"),
                () -> new Random().nextInt(0), () -> { node.wait(); return 0; }, () -> { Thread.sleep(-1); return 0; }, () -> Class.forName("node"),
                () -> { Thread.currentThread().start(); return 0; }, () -> String.class.getMethod("size"), () -> Dot.class.getDeclaredConstructor().newInstance(),
                () -> "x".repeat(Integer.MAX_VALUE), () -> { List<Object> self = new ArrayList<>(); self.add(self); return self.hashCode(); });
        for (Callable<?> mistake : mistakes) {
            try {
                System.out.println("gave " + mistake.call());
            } catch (Throwable e) {
                System.out.println(e);
            }
        }
    }
}
