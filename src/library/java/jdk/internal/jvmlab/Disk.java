package jdk.internal.jvmlab;

/**
 * The virtual disk's operations on paths, which {@code java.io} and {@code java.nio.file} share.
 * Like system calls, they answer a failure with a negative code.
 */
public final class Disk {
    /** How to open a file. */
    public static final int READ = 1, WRITE = 2, APPEND = 4, TRUNCATE = 8, CREATE = 16, EXCLUSIVE = 32;
    /** The failures that need more than their {@link #reason}. */
    public static final int NOT_FOUND = -1, NOT_GRANTED = -2, DENIED = -3, EXISTS = -4, NOT_EMPTY = -5,
            NOT_A_DIRECTORY = -6, CROSS_DEVICE = -7, IS_A_DIRECTORY = -8;
    /** The kinds of file. */
    public static final int REGULAR = 0, DIRECTORY = 1, LINK = 2, DEVICE = 3;
    /** The size that the disk claims to have. */
    public static final long SPACE = 1 << 30;

    /** What is known of a file. */
    public static class Status {
        public int kind;
        /** Unix permission bits. The program is the owner. */
        public int mode;
        public long size;
        /** Nanoseconds since 1970. */
        public long modified;
    }

    private Disk() {}

    /** Gives the number of a descriptor. A new file gets the permissions {@code mode}. */
    public static native int open(String path, int access, int mode);

    public static native int status(String path, boolean followLinks, Status answer);

    /** The names in a directory, in order; null if it cannot be read. */
    public static native String[] list(String path);

    public static native int createDirectory(String path, int mode);

    public static native int remove(String path);

    public static native int rename(String from, String to);

    public static native int setModified(String path, long nanoseconds);

    public static native int setMode(String path, int mode);

    public static native String canonical(String path);

    /** Linux's words for a failure. */
    public static native String reason(int code);

    /** A path without repeated slashes, and without one at its end. */
    public static String tidy(String path) {
        while (path.contains("//")) {
            path = path.replace("//", "/");
        }
        return path.length() > 1 && path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
    }
}
