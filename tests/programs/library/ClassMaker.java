import java.lang.classfile.*;
import java.lang.constant.*;
import java.lang.foreign.*;
import java.lang.invoke.*;

import static java.lang.constant.ConstantDescs.*;

/** Java 25's newer libraries: the class-file API, memory segments and scoped values. */
public class ClassMaker {
    static final ScopedValue<String> USER = ScopedValue.newInstance();

    public static void main(String[] args) throws Throwable {
        byte[] bytes = ClassFile.of().build(ClassDesc.of("Made"), made -> made.withMethodBody("clamp", MethodTypeDesc.of(CD_int, CD_int),
                ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC,
                code -> code.iload(0).ifThen(Opcode.IFLT, negative -> negative.iconst_0().ireturn()).iload(0).ireturn()));
        ClassFile.of().parse(bytes).methods().getFirst().code().orElseThrow().forEach(element -> {
            if (element instanceof Instruction instruction) System.out.print(instruction.opcode() + " ");
        });
        Class<?> made = MethodHandles.lookup().defineClass(bytes);
        MethodHandle clamp = MethodHandles.lookup().findStatic(made, "clamp", MethodType.methodType(int.class, int.class));
        System.out.println((int) clamp.invokeExact(-4) + " " + clamp.invoke(Integer.valueOf(9)));
        System.out.println(MethodHandleProxies.asInterfaceInstance(java.util.function.IntUnaryOperator.class, clamp).applyAsInt(3));

        MemorySegment escaped;
        try (Arena arena = Arena.ofConfined()) {
            escaped = arena.allocateFrom(ValueLayout.JAVA_INT, 1, 2, 3);
            System.out.println(escaped.getAtIndex(ValueLayout.JAVA_INT, 2) + " " + arena.allocateFrom("héllo").getString(1));
        }
        try {
            escaped.get(ValueLayout.JAVA_BYTE, 0);
        } catch (IllegalStateException e) {
            System.out.println(e);
        }
        ScopedValue.where(USER, "ann").run(() -> System.out.println(USER.get() + ScopedValue.where(USER, "bo").call(USER::get)));
        System.out.println(USER.isBound());
    }
}
