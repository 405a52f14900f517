package jdk.internal.jvmlab;

import java.lang.Enum.EnumDesc;

/**
 * What a pattern switch calls: the index of the first label, from {@code restart} on, that matches.
 * Null gives -1, and no match gives the number of labels.
 */
final class Switches {
    private Switches() {}

    static int typeSwitch(Object target, int restart, Object[] labels) {
        if (target == null) return -1;
        int index = restart;
        while (index < labels.length
                && !(labels[index] instanceof Class<?> type ? type.isInstance(target) : isConstant(target, labels[index]))) {
            index++;
        }
        return index;
    }

    static int enumSwitch(Enum<?> target, int restart, Object[] labels) {
        if (target == null) return -1;
        int index = restart;
        while (index < labels.length
                && !(labels[index] instanceof Class<?> type ? type.isInstance(target) : labels[index].equals(target.name()))) {
            index++;
        }
        return index;
    }

    private static boolean isConstant(Object target, Object label) {
        if (label instanceof Integer number) {
            return target instanceof Number value ? value.intValue() == number : target instanceof Character c && c == (int) number;
        }
        if (label instanceof EnumDesc<?> constant) {
            return target instanceof Enum<?> value
                    && value.name().equals(constant.constantName())
                    && value.getDeclaringClass().descriptorString().equals(constant.constantType().descriptorString());
        }
        return label.equals(target);
    }
}
