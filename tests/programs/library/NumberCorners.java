import java.math.*;
import java.nio.*;
import java.util.*;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;

/** The corners of arithmetic, conversion and formatting. */
public class NumberCorners {
    static void show(Object... values) {
        System.out.println(Arrays.deepToString(values));
    }

    public static void main(String[] args) {
        double[] corners = {0.0, -0.0, 0.1 + 0.2, -2.5, 1e7, 1e-4, 2e23, Double.MIN_VALUE, Double.MAX_VALUE, Double.NaN, Double.NEGATIVE_INFINITY};
        for (double x : corners) {
            show(x, (float) x, (int) x, (long) x, (int) (char) x, Math.round(x), Math.rint(x), Math.floor(x), Math.ceil(x), Math.sqrt(x), x % 0.7, Math.abs(x),
                    Math.min(x, -0.0), Math.max((float) x, 0f), Math.signum(x), Math.ulp(x), Math.fma(x, x, -1), Float.floatToFloat16((float) x), "" + x + (float) x);
            System.out.printf("%a %.3e %10.4g %.9f %.9f %.9f%n", x, x, x, Math.sin(x), Math.log(x), Math.pow(0.5, x));
        }
        for (long n : new long[] {0, -1, 37, Integer.MIN_VALUE, Long.MIN_VALUE, Long.MAX_VALUE}) {
            show(n / -1, (int) n / -1, n % -7, Math.floorMod(n, -7), n >>> 65, (int) n << 33, Long.reverse(n), Long.numberOfLeadingZeros(n), Integer.bitCount((int) n),
                    Long.toUnsignedString(n, 36), Long.divideUnsigned(n, 10), Math.multiplyHigh(n, n), Long.compress(n, 0xf0f0), (float) n, Short.reverseBytes((short) n));
        }
        BigInteger big = BigInteger.valueOf(3).pow(5000);
        show(big.bitLength(), big.sqrt().mod(BigInteger.valueOf(1_000_000_007)), big.toString().hashCode(), BigInteger.TWO.modPow(big, BigInteger.TEN.pow(40).add(BigInteger.ONE)));
        show(BigDecimal.TWO.sqrt(new MathContext(50)), new BigDecimal(0.1), new BigDecimal("2.675").setScale(2, RoundingMode.HALF_EVEN));
        ByteBuffer buffer = ByteBuffer.allocateDirect(16).order(ByteOrder.LITTLE_ENDIAN).put((byte) 1).putDouble(Math.PI).putChar('€');
        int[] words = new int[4];
        buffer.clear().order(ByteOrder.BIG_ENDIAN).asIntBuffer().get(words);
        show(words, BitSet.valueOf(buffer).cardinality());
        RandomGenerator generator = RandomGeneratorFactory.of("L64X128MixRandom").create(7);
        show(generator.nextInt(100), generator.nextGaussian(), new SplittableRandom(1).split().nextLong(), new Random(2).nextGaussian());
    }
}
