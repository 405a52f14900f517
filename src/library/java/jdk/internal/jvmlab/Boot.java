package jdk.internal.jvmlab;

import java.net.MalformedURLException;
import java.net.URL;
import java.nio.ByteBuffer;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.Optional;
import jdk.internal.misc.Unsafe;
import jdk.internal.vm.annotation.Hidden;

/** Small jobs of class loading that are easier in Java than in Rust. */
final class Boot {
    private Boot() {}

    /** The domain of the classes that the VM loads from the class path. */
    @SuppressWarnings("deprecation")
    static ProtectionDomain programDomain() throws MalformedURLException {
        CodeSource source = new CodeSource(new URL("file", "", "/classpath/"), (CodeSigner[]) null);
        return new ProtectionDomain(source, null, ClassLoader.getSystemClassLoader(), null);
    }

    @Hidden
    static Class<?> initialized(Class<?> type) {
        Unsafe.getUnsafe().ensureClassInitialized(type);
        return type;
    }

    static Optional<ByteBuffer> buffer(byte[] bytes) {
        return bytes == null ? Optional.empty() : Optional.of(ByteBuffer.wrap(bytes));
    }
}
