/** Sealed types and record patterns: symbolic differentiation. Size is the number of rounds. */
public class Derivatives {
    sealed interface Term {}

    record Constant(double value) implements Term {}

    record X() implements Term {}

    record Sum(Term left, Term right) implements Term {}

    record Product(Term left, Term right) implements Term {}

    static Term derive(Term term) {
        return switch (term) {
            case Constant _ -> new Constant(0);
            case X _ -> new Constant(1);
            case Sum(Term a, Term b) -> new Sum(derive(a), derive(b));
            case Product(Constant c, Term b) -> new Product(c, derive(b));
            case Product(Term a, Term b) -> new Sum(new Product(derive(a), b), new Product(a, derive(b)));
        };
    }

    static double valueOf(Term term, double x) {
        return switch (term) {
            case Constant(double value) -> value;
            case X _ -> x;
            case Sum(Term a, Term b) -> valueOf(a, x) + valueOf(b, x);
            case Product(Term a, Term b) -> valueOf(a, x) * valueOf(b, x);
        };
    }

    public static void main(String[] args) {
        int size = args.length > 0 ? Integer.parseInt(args[0]) : 700;
        double total = 0;
        for (int round = 0; round < size; round++) {
            Term term = new X();
            for (int i = 0; i < 7; i++) term = new Product(new Sum(new X(), new Constant(i)), term);
            total += valueOf(derive(derive(derive(term))), round % 5);
        }
        System.out.println(total);
    }
}
