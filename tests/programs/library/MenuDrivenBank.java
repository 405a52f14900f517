import java.io.*;
import java.text.*;
import java.util.*;

/** A first-year menu program, with the usual trouble between nextInt and nextLine, and redirected streams. */
public class MenuDrivenBank {
    static Scanner keyboard = new Scanner(System.in);
    static ArrayList<String> names = new ArrayList<String>();
    static double[] balances = new double[2];

    static boolean serve() {
        System.out.print("1) open 2) pay in 3) list 0) quit > ");
        try {
            switch (keyboard.nextInt()) {
                case 1:
                    keyboard.nextLine();
                    names.add(keyboard.nextLine());
                    break;
                case 2:
                    balances[keyboard.nextInt()] += keyboard.nextDouble();
                case 3:
                    for (int i = 0; i < names.size(); i++) {
                        System.out.format("%n%-10.10s|%12s|%(,10.2f", names.get(i), new DecimalFormat("$#,##0.00;-$#").format(balances[i]), balances[i]);
                    }
                    System.out.println();
                    break;
                default:
                    return false;
            }
        } catch (InputMismatchException e) {
            System.out.println("not a number: " + keyboard.next());
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e.getMessage());
        }
        return true;
    }

    public static void main(String[] args) {
        while (serve()) continue;
        System.out.println("a second Scanner finds more: " + new Scanner(System.in).hasNext());
        keyboard.close();
        try {
            System.in.read();
        } catch (IOException e) {
            System.out.println(e);
        }
        PrintStream screen = System.out;
        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        System.setOut(new PrintStream(captured));
        System.setIn(new ByteArrayInputStream("3".getBytes()));
        keyboard = new Scanner(System.in);
        serve();
        screen.println(captured.toString().lines().count());
        screen.write('\u0141');
        screen.println(new char[] {'o', 'k'});
        screen.close();
        screen.println("never seen");
        System.exit(screen.checkError() ? 4 : 0);
    }
}
