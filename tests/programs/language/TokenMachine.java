import java.util.*;

/** Every kind of switch, and constructors that work before {@code super}. */
public class TokenMachine {
    sealed interface Token permits Sign, Value, Group {}
    enum Sign implements Token {
        PLUS { int apply(int a, int b) { return a + b; } }, TIMES { int apply(int a, int b) { return a * b; } };
        abstract int apply(int a, int b);
    }
    record Value(Number number) implements Token {}
    record Group(Token left, Sign sign, Token right) implements Token {
        public Token right() { return Objects.requireNonNull(right, "right"); }
    }

    static String name(Token token) {
        return switch (token) {
            case null -> "nothing";
            case Sign.PLUS -> "plus";
            case Sign.TIMES -> "times";
            case Value(Integer n) when n < 0 -> "negative";
            case Value(Long _), Value(Double _) -> "wide";
            case Value(var other) -> "value " + other;
            case Group(Value(Integer a), var sign, Value(Integer b)) -> "folded " + sign.apply(a, b);
            case Group(var left, _, var right) -> "(" + name(left) + ", " + name(right) + ")";
        };
    }

    static int kind(Object any) {
        return switch (any) {
            case Character c -> switch (c) { case 'a', 'b' -> 1; case Character d when d > 'x' -> 2; default -> 3; };
            case String s -> switch (s) { case "Aa" -> 4; case "BB" -> 5; case String t when t.isEmpty() -> 6; default -> 7; };
            case Sign s -> switch (s) { case PLUS -> 8; case Sign t when t.ordinal() > 0 -> 9; case TIMES -> 10; };
            case Byte b -> switch (b) { case -1 -> 11; case Byte rest -> 12; };
            case int[][] _ -> 13;
            case Cloneable _ -> 14;
            default -> {
                try {
                    yield (int) any;
                } catch (ClassCastException e) {
                    yield -1;
                } finally {
                    System.out.print("? ");
                }
            }
        };
    }

    static class Shape {
        Shape() { System.out.println(this); }
    }

    static class Square extends Shape {
        final int early;
        int late = 5;

        Square(int side) {
            if (side < 0) throw new IllegalArgumentException("side");
            early = side;
            super();
        }

        public String toString() { return early + " " + late; }
    }

    public static void main(String[] args) {
        Value two = new Value(2);
        for (Token token : new Token[] {null, Sign.TIMES, new Value(-1), new Value(1L), new Value(null), new Group(new Group(two, Sign.PLUS, two), null, Sign.PLUS)}) {
            System.out.println(name(token));
        }
        try {
            name(new Group(two, Sign.PLUS, null));
        } catch (MatchException e) {
            System.out.println(e);
        }
        for (Object any : List.of('a', 'z', 'c', "Aa", "BB", "", "x", Sign.PLUS, Sign.TIMES, (byte) -1, (byte) 0, new int[0][], new int[0], 99, 1.5)) {
            System.out.print(kind(any) + " ");
        }
        System.out.println(new Square(3));
    }
}
