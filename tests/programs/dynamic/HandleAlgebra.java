import java.lang.invoke.*;
import java.nio.ByteOrder;
import java.util.*;
import java.util.function.*;

import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

/** Method handle combinators, call sites that change, and the access modes of variable handles. */
public class HandleAlgebra {
    static volatile short small;
    boolean flag;
    double real;

    static int step(int total, int index) { return total + index * index; }
    static String caught(RuntimeException problem) { return "caught " + problem.getClass().getSimpleName(); }
    public String toString() { return "own"; }

    static void attempt(MethodHandle handle, Object... arguments) {
        try {
            System.out.println(handle + " " + handle.invokeWithArguments(arguments));
        } catch (Throwable e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws Throwable {
        Lookup lookup = lookup();
        MethodHandle step = lookup.findStatic(HandleAlgebra.class, "step", methodType(int.class, int.class, int.class));
        MethodHandle concat = lookup.findVirtual(String.class, "concat", methodType(String.class, String.class));
        attempt(countedLoop(constant(int.class, 200), null, step));
        attempt(permuteArguments(concat, concat.type(), 1, 0), "a", "b");
        attempt(catchException(concat, RuntimeException.class, lookup.findStatic(HandleAlgebra.class, "caught", methodType(String.class, RuntimeException.class))), null, "b");
        attempt(guardWithTest(lookup.findVirtual(CharSequence.class, "isEmpty", methodType(boolean.class)).asType(methodType(boolean.class, String.class)),
                dropArguments(constant(String.class, "empty"), 0, String.class), insertArguments(concat, 1, "!")), "x");
        attempt(lookup.findStatic(String.class, "format", methodType(String.class, String.class, Object[].class)), "%s-%s", 1, 2L);
        attempt(lookup.findConstructor(ArrayList.class, methodType(void.class, int.class)), -1);
        attempt(lookup.findVirtual(Object.class, "toString", methodType(String.class)), new HandleAlgebra());
        attempt(lookup.findVirtual(List.class, "hashCode", methodType(int.class)), List.of(1));
        attempt(explicitCastArguments(step, methodType(boolean.class, double.class, long.class)), 2.9, 1L);
        attempt(step.asSpreader(int[].class, 2), new int[3]);
        attempt(step, "a", 1);
        attempt(arrayElementGetter(long[].class), new long[1], 1);
        try {
            long wrong = (long) step.invokeExact(1, 2);
        } catch (WrongMethodTypeException e) {
            System.out.println(e);
        }
        for (String name : List.of("nothing", "isLatin1", "length")) {
            try {
                lookup.findStatic(String.class, name, methodType(name.equals("length") ? int.class : boolean.class));
            } catch (ReflectiveOperationException e) {
                System.out.println(e);
            }
        }
        System.out.println(lookup.revealDirect(step) + " " + reflectAs(java.lang.reflect.Method.class, concat));
        MutableCallSite site = new MutableCallSite(constant(String.class, "before"));
        SwitchPoint point = new SwitchPoint();
        MethodHandle current = point.guardWithTest(site.dynamicInvoker(), constant(String.class, "invalid"));
        attempt(current);
        site.setTarget(constant(String.class, "after"));
        attempt(current);
        SwitchPoint.invalidateAll(new SwitchPoint[] {point});
        attempt(current);
        IntBinaryOperator made = (IntBinaryOperator) LambdaMetafactory.metafactory(lookup, "applyAsInt", methodType(IntBinaryOperator.class), step.type(), step, step.type())
                .getTarget().invokeExact();
        System.out.println(made.applyAsInt(1, 3) + " " + StringConcatFactory.makeConcatWithConstants(lookup, "join", methodType(String.class, double.class), "<\1>").dynamicInvoker().invoke(1));

        HandleAlgebra holder = new HandleAlgebra();
        VarHandle small = lookup.findStaticVarHandle(HandleAlgebra.class, "small", short.class), flag = lookup.findVarHandle(HandleAlgebra.class, "flag", boolean.class);
        System.out.println(small.getAndAdd((short) -2) + " " + small.getAndBitwiseXor((short) 1) + " " + small.get() + " " + flag.compareAndSet(holder, false, true) + holder.flag);
        attempt(lookup.findVarHandle(HandleAlgebra.class, "real", double.class).toMethodHandle(VarHandle.AccessMode.GET_AND_ADD), holder, 1.5);
        byte[] bytes = new byte[9];
        byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN).set(bytes, 1, 0x0102030405060708L);
        System.out.println(Arrays.toString(bytes) + " " + arrayElementVarHandle(byte[].class).compareAndExchange(bytes, 8, (byte) 8, (byte) -1) + " " + bytes[8]);
        attempt(arrayElementVarHandle(Object[].class).toMethodHandle(VarHandle.AccessMode.SET_VOLATILE), new String[1], 0, 1);
    }
}
