public class Samples {
    static int polynomial(int x) {
        return 3 * x * x + 100;
    }

    static int slope(int rise, int run) {
        return (rise - 1) / run;
    }

    static int gcd(int a, int b) {
        while (b != 0) {
            int rest = a % b;
            a = b;
            b = rest;
        }
        return a;
    }

    static int factorial(int n) {
        int product = 1;
        for (int i = 2; i <= n; i++) product *= i;
        return product;
    }

    public static void main(String[] args) {
        System.out.println(polynomial(2) + slope(9, 2) + gcd(12, 8) + factorial(3));
    }
}
