import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;

/** The less usual collections, and the references behind caches. */
public class CacheKinds {
    enum Level { LOW, MID, HIGH }

    public static void main(String[] args) throws Exception {
        LinkedHashMap<Integer, String> recent = new LinkedHashMap<>(4, 0.75f, true) {
            protected boolean removeEldestEntry(Map.Entry<Integer, String> eldest) {
                return size() > 3;
            }
        };
        for (int key : new int[] {1, 2, 3, 1, 4, 5}) recent.computeIfAbsent(key, Integer::toBinaryString);
        System.out.println(recent + " " + recent.reversed().firstEntry());
        Map<String, Integer> colliding = new HashMap<>();
        for (int i = 0; i < 64; i++) colliding.put(Integer.toBinaryString(64 + i).replace("0", "Aa").replace("1", "BB"), i);
        System.out.println(colliding.values());
        System.out.println(new ConcurrentSkipListMap<>(recent).headMap(5).descendingMap() + " " + EnumSet.complementOf(EnumSet.of(Level.MID)));
        Map<Integer, Level> identity = new IdentityHashMap<>();
        for (int key : new int[] {127, 127, 128, 128}) identity.put(key, Level.LOW);
        System.out.println(identity.size());
        int[] numbers = new Random(3).ints(20_000, 0, 1000).toArray();
        Arrays.parallelSort(numbers);
        Arrays.parallelPrefix(numbers, Integer::sum);
        System.out.println(Arrays.hashCode(numbers) + " " + Arrays.mismatch(numbers, new int[30]));

        Map<Object, String> weak = new WeakHashMap<>();
        Object kept = new Object();
        weak.put(kept, "kept");
        weak.put(new Object(), "dropped");
        SoftReference<int[]> soft = new SoftReference<>(new int[10]);
        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        System.gc();
        cleaned.await();
        while (weak.size() > 1) Thread.sleep(1);
        System.out.println(weak.values() + " " + weak.containsKey(kept) + " " + (soft.get() != null));
    }
}
