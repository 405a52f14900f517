import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** Seeded inputs, and the edges, for every library method that the VM does in Rust. */
public class LibraryKernels {
    static final Random random = new Random(7);
    static long digest;

    static void note(Object value) { digest = digest * 1_000_003 + String.valueOf(value).hashCode(); }

    static void report(String topic) { System.out.println(topic + " " + digest); digest = 0; }

    static void attempt(Runnable action) {
        try { action.run(); System.out.println("no exception"); } catch (RuntimeException e) {
            // That message names a variable of the library only where the library has debug information.
            System.out.println(e instanceof NullPointerException ? e.getClass() : e);
        }
    }

    static String text(int length, int alphabet) {
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = (char) ('a' + random.nextInt(random.nextInt(8) == 0 ? alphabet : 2));
        return new String(chars);
    }

    public static void main(String[] args) {
        for (long n : new long[] {0, 1, -1, 9, 10, -10, 127, 128, -128, -129, 99999, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE}) {
            int i = (int) n;
            note(Long.toString(n)); note(Integer.toString(i)); note(new StringBuilder("x").append(n).append(i));
            note(Long.valueOf(n) == Long.valueOf(n)); note(Integer.valueOf(i) == Integer.valueOf(i));
            note(List.of(Long.bitCount(n), Long.numberOfLeadingZeros(n), Long.numberOfTrailingZeros(n), Math.multiplyHigh(n, -77777777777L)));
            note(List.of(Integer.bitCount(i), Integer.numberOfLeadingZeros(i), Integer.numberOfTrailingZeros(i), Math.abs(i)));
            note(List.of(Math.min(i, 5), Math.max(i, 5), Math.min(n, 5L), Math.max(n, 5L)));
        }
        report("integers");
        double[] edges = {0.0, -0.0, 1, -1, 0.5, -0.5, 2, 3, -8, 1000, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
        for (double x : edges) {
            note(List.of(Math.sqrt(x), Math.floor(x), Math.ceil(x), Math.abs(x), Math.fma(x, 0.1, -x)));
            note(List.of(Math.sin(x), Math.cos(x), Math.tan(x), Math.exp(x), Math.log(x), Math.log10(x), (float) Math.cbrt(x), (float) Math.tanh(x)));
            for (double y : edges) note(Math.pow(x, y));
        }
        report("doubles");
        for (int round = 0; round < 60; round++) {
            int alphabet = new int[] {3, 150, 400}[round % 3];
            String a = text(random.nextInt(40), alphabet), b = text(random.nextInt(4), alphabet);
            int from = random.nextInt(46) - 3;
            note(List.of(a.equals(b), a.equals(new String(a.toCharArray())), a.compareTo(b), a.compareTo(a + b), a.hashCode()));
            note(List.of(a.indexOf('b', from), a.indexOf(0x161), a.indexOf(b), a.indexOf(b, from), new StringBuilder(a).indexOf(b)));
            note(new StringBuilder(a).append('\u4e2d').append(b).substring(0, a.length()));
            for (var charset : List.of(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII)) {
                note(new String(a.getBytes(charset), charset));
                note(charset.encode(a).hashCode());
            }
        }
        report("strings");
        for (int length = 0; length < 20; length++) {
            byte[] bytes = new byte[length];
            random.nextBytes(bytes);
            int[] ints = random.ints(length).toArray(), other = ints.clone();
            short[] shorts = new short[length];
            double[] doubles = new double[length], zeros = new double[length];
            Arrays.fill(other, length / 2, length, -1);
            Arrays.fill(shorts, (short) -length);
            Arrays.fill(doubles, length / 3, length, length % 2 == 0 ? -0.0 : Double.NaN);
            note(List.of(Arrays.hashCode(bytes), Arrays.hashCode(ints), Arrays.hashCode(shorts), Arrays.toString(doubles)));
            note(List.of(Arrays.mismatch(ints, other), Arrays.compare(ints, other), Arrays.equals(bytes, bytes.clone()) && Arrays.equals(ints, ints.clone()) && Arrays.equals(shorts, shorts.clone()), Arrays.mismatch(doubles, zeros)));
        }
        report("arrays");
        for (int bits = 1; bits < 1500; bits += 61) {
            BigInteger a = new BigInteger(bits, random), b = new BigInteger(1 + random.nextInt(900), random).setBit(0);
            note(List.of(a.multiply(b).hashCode(), a.pow(2).hashCode(), a.shiftLeft(bits).hashCode(), a.negate().shiftRight(bits / 3).hashCode()));
            note(a.modPow(BigInteger.valueOf(37), b).hashCode());
        }
        report("big integers");
        attempt(() -> Arrays.fill(new int[3], 2, 1, 0));
        attempt(() -> Arrays.fill(new long[3], -1, 1, 0));
        attempt(() -> Arrays.fill(new char[3], 0, 4, 'c'));
        attempt(() -> Arrays.fill((int[]) null, 0));
        attempt(() -> Objects.checkIndex(3, 3));
        attempt(() -> Objects.checkIndex(0, -1));
        attempt(() -> "\u4e2d".charAt(1));
        attempt(() -> "a".charAt(-1));
    }
}
