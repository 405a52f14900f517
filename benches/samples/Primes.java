public class Primes {
    static int count(int limit) {
        boolean[] crossed = new boolean[limit + 1];
        int count = 0;
        for (int n = 2; n <= limit; n++) {
            if (crossed[n]) continue;
            count++;
            for (int multiple = n * n; multiple <= limit; multiple += n) crossed[multiple] = true;
        }
        return count;
    }

    public static void main(String[] args) {
        System.out.println(count(Integer.parseInt(args[0])));
    }
}
