package sun.security.provider;

/** The source of all entropy. It draws from the run's seed, so it repeats, and is not secure. */
final class SeedGenerator {
    private SeedGenerator() {}

    public static native void generateSeed(byte[] bytes);

    static byte[] getSystemEntropy() {
        byte[] bytes = new byte[20];
        generateSeed(bytes);
        return bytes;
    }
}
