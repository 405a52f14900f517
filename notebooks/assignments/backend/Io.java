import java.util.Scanner;

public class Io {
    private static Scanner in;

    public static int read() {
        if (in == null) in = new Scanner(System.in);
        return in.nextInt();
    }

    public static void print(int value) {
        System.out.println(value);
    }
}
