/** Loops, arrays and calls with no library code, so that every watcher sees the same steps. Size is the number of rounds. */
public class Stepped {
    static int gcd(int a, int b) {
        return b == 0 ? a : gcd(b, a % b);
    }

    static void sort(int[] values) {
        for (int i = 1; i < values.length; i++) {
            int value = values[i];
            int j = i;
            for (; j > 0 && values[j - 1] > value; j--) values[j] = values[j - 1];
            values[j] = value;
        }
    }

    public static void main(String[] args) {
        int size = Integer.parseInt(args[0]);
        int[] values = new int[16];
        int seed = 1;
        long sum = 0;
        for (int round = 0; round < size; round++) {
            for (int i = 0; i < values.length; i++) values[i] = (seed = seed * 1103515245 + 12345) >>> 20;
            sort(values);
            sum = sum * 31 + gcd(values[3], values[12]);
        }
        if (sum == 0) throw new AssertionError();
    }
}
