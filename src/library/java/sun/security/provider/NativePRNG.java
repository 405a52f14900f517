package sun.security.provider;

import java.security.SecureRandomParameters;
import java.security.SecureRandomSpi;

/** The default {@code SecureRandom}. It keeps no state, so a clone of the booted VM follows its own seed. */
public class NativePRNG extends SecureRandomSpi {
    private static final long serialVersionUID = 1;

    public NativePRNG(SecureRandomParameters parameters) {
        if (parameters != null) {
            throw new IllegalArgumentException("Unsupported params: " + parameters.getClass());
        }
    }

    static boolean isAvailable() {
        return true;
    }

    @Override
    protected void engineSetSeed(byte[] seed) {}

    @Override
    protected void engineNextBytes(byte[] bytes) {
        SeedGenerator.generateSeed(bytes);
    }

    @Override
    protected byte[] engineGenerateSeed(int count) {
        byte[] bytes = new byte[count];
        engineNextBytes(bytes);
        return bytes;
    }

    public static final class Blocking extends NativePRNG {
        private static final long serialVersionUID = 1;

        public Blocking(SecureRandomParameters parameters) {
            super(parameters);
        }
    }

    public static final class NonBlocking extends NativePRNG {
        private static final long serialVersionUID = 1;

        public NonBlocking(SecureRandomParameters parameters) {
            super(parameters);
        }
    }
}
