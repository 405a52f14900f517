/** 5,000 frames, all popped by one exception. */
public class Deep {
    static int down(int n) {
        return n == 0 ? 1 / n : down(n - 1) + 1;
    }

    public static void main(String[] args) {
        try {
            down(4998);
        } catch (ArithmeticException e) {
            System.out.println("caught");
        }
    }
}
