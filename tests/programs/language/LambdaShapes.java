import java.io.Serializable;
import java.util.*;
import java.util.function.*;

/** Every adaptation that a lambda or method reference can need, and the corners of string concatenation. */
public class LambdaShapes extends Random {
    interface Source { Object get(); }
    interface TextSource { String get(); }
    interface Both extends Source, TextSource {}
    interface Marker {}
    interface Wide { double apply(byte b, char c, Integer boxed, long l); }
    interface Twice<T> extends UnaryOperator<T> {
        private T again(T value) { return apply(apply(value)); }
        default UnaryOperator<T> twice() { return this::again; }
    }

    class Inner {
        Inner(int... parts) { System.out.println("inner " + parts.length); }
    }

    static float sum(int b, long c, long boxed, float l) { return b + c + boxed + l; }
    static <T> T same(T value) { return value; }
    static Object constant() { return (Runnable) () -> {}; }

    @SuppressWarnings({"unchecked", "rawtypes"})
    void run() {
        Both both = () -> "bridged";
        Object marked = (Runnable & Marker & Serializable) () -> {};
        System.out.println(((Source) both).get() + " " + (marked instanceof Marker) + " " + marked.getClass().isHidden() + " " + (constant() == constant()));
        System.out.println(((Wide) LambdaShapes::sum).apply((byte) -1, 'a', 3, 1L << 40) + " " + ((IntToDoubleFunction) LambdaShapes::same).applyAsDouble(4));
        System.out.println(((ToLongFunction<Character>) Character::charValue).applyAsLong('z') + " " + ((Twice<String>) s -> s + "!").twice().apply("go"));
        ((BiFunction<Integer, Integer, Inner>) Inner::new).apply(1, 2);
        ((Consumer<Long>) Long::longValue).accept(5L);
        System.out.println(((IntFunction<int[][]>) int[][]::new).apply(2).length + " " + ((UnaryOperator<int[]>) int[]::clone).apply(new int[3]).length);
        System.out.println(((IntUnaryOperator) this::next).applyAsInt(8) + " " + ((IntSupplier) super::nextInt).getAsInt());
        for (Runnable wrong : List.<Runnable>of(() -> ((Function) (Function<String, Integer>) String::length).apply(1),
                () -> ((Function<Integer, Integer>) Math::abs).apply(null), () -> ((Function<String, String>) String::trim).apply(null))) {
            try {
                wrong.run();
            } catch (RuntimeException e) {
                System.out.println(e);
            }
        }
        Object nothing = new Object() { public String toString() { return null; } };
        StringBuilder changing = new StringBuilder("a");
        char lone = '\ud800';
        String none = null;
        none += none;
        System.out.println("\1" + nothing + '\2' + none + (byte) -1 + 1.0f + 1e10 + (lone + "é").codePointAt(0) + changing + changing.append('b') + true);
    }

    record Mixed(float f, double d, char c, boolean z, long j, byte b, String s, List<Mixed> more) {}

    public static void main(String[] args) {
        LambdaShapes shapes = new LambdaShapes();
        shapes.setSeed(1);
        shapes.run();
        Mixed mixed = new Mixed(Float.NaN, -0.0, '中', true, -1L << 33, (byte) 200, null, List.of());
        System.out.println(mixed + " " + mixed.hashCode() + " " + mixed.equals(new Mixed(Float.NaN, -0.0, '中', true, -1L << 33, (byte) 200, null, new ArrayList<>()))
                + " " + mixed.equals(new Mixed(Float.NaN, 0.0, '中', true, -1L << 33, (byte) 200, null, List.of())));
    }
}
