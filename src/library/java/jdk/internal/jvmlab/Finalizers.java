package jdk.internal.jvmlab;

import jdk.internal.access.SharedSecrets;
import jdk.internal.vm.annotation.Hidden;

/** The body of the Finalizer thread. */
final class Finalizers {
    private Finalizers() {}

    @Hidden
    static void finalizeAll() {
        while (true) {
            Object object = next();
            try {
                SharedSecrets.getJavaLangAccess().invokeFinalize(object);
            } catch (Throwable ignored) {
                // An exception only ends this object's finalization (JLS 12.6).
            }
            // Or the slot would keep the object alive while the thread waits.
            object = null;
        }
    }

    /** Waits until the collector finds an object that is due. */
    private static native Object next();
}
