import java.math.*;
import java.util.*;
import java.util.regex.*;

/** Library-heavy text work: formatting, regular expressions, Scanner and BigDecimal. Size is the number of invoices. */
public class Invoices {
    static final Pattern LINE = Pattern.compile("(\\w+)-(\\d+) +x(\\d+) +@ +([\\d.]+)");

    public static void main(String[] args) {
        int size = args.length > 0 ? Integer.parseInt(args[0]) : 250;
        Map<String, BigDecimal> totals = new TreeMap<>();
        for (int invoice = 0; invoice < size; invoice++) {
            StringBuilder text = new StringBuilder();
            for (int i = 1; i <= 20; i++) {
                text.append(String.format(Locale.ROOT, "item%c-%04d  x%d @ %7.2f\n", 'a' + i % 7, invoice, i, i * 1.37));
            }
            for (Scanner lines = new Scanner(text.toString()); lines.hasNextLine(); ) {
                Matcher line = LINE.matcher(lines.nextLine());
                if (!line.matches()) throw new AssertionError();
                BigDecimal cost = new BigDecimal(line.group(4)).multiply(new BigDecimal(line.group(3)));
                totals.merge(line.group(1), cost.divide(new BigDecimal("1.19"), 2, RoundingMode.HALF_EVEN), BigDecimal::add);
            }
        }
        System.out.println(totals);
    }
}
