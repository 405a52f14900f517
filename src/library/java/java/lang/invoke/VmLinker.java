package java.lang.invoke;

import java.util.Arrays;
import jdk.internal.vm.annotation.Hidden;

/**
 * The VM's way into the library's linker. Each {@code types} holds a field's type, or a method's
 * return type and then its parameter types.
 */
final class VmLinker {
    private VmLinker() {}

    static MethodType methodType(Class<?>[] types) {
        return MethodHandleNatives.findMethodHandleType(types[0], Arrays.copyOfRange(types, 1, types.length));
    }

    @Hidden
    static MethodHandle methodHandle(Class<?> caller, Class<?> owner, String name, Class<?>[] types, int kind) {
        Object type = MethodHandleNatives.refKindIsField((byte) kind) ? types[0] : methodType(types);
        return MethodHandleNatives.linkMethodHandleConstant(caller, kind, owner, name, type);
    }

    @Hidden
    static MemberName polymorphicMethod(Class<?> caller, Class<?> owner, String name, Class<?>[] types, Object[] appendix) {
        int kind = MethodHandleInfo.REF_invokeVirtual;
        return MethodHandleNatives.linkMethod(caller, kind, owner, name, methodType(types), appendix);
    }

    @Hidden
    static MemberName callSite(
            Class<?> caller, MethodHandle bootstrap, String name, Class<?>[] types, Object[] arguments, Object[] appendix) {
        return MethodHandleNatives.linkCallSite(caller, bootstrap, name, methodType(types), arguments, appendix);
    }

    @Hidden
    static Object constant(Class<?> caller, MethodHandle bootstrap, String name, Class<?>[] types, Object[] arguments) {
        return MethodHandleNatives.linkDynamicConstant(caller, bootstrap, name, types[0], arguments);
    }
}
