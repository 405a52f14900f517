import java.util.Scanner;

public class Average {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int count = 0, sum = 0;
        for (; in.hasNextInt(); count++) sum += in.nextInt();
        System.out.printf("%d numbers, average %.2f%n", count, (double) sum / count);
    }
}
