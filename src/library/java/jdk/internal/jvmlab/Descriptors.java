package jdk.internal.jvmlab;

import java.io.FileDescriptor;
import java.io.IOException;
import jdk.internal.access.SharedSecrets;

/** The operations on an open file, for channels. They behave as those of {@code RandomAccessFile}. */
public final class Descriptors {
    private Descriptors() {}

    /** Wraps what {@link Disk#open} gave. */
    public static FileDescriptor of(int number, boolean append) {
        FileDescriptor file = new FileDescriptor();
        SharedSecrets.getJavaIOFileDescriptorAccess().set(file, number);
        SharedSecrets.getJavaIOFileDescriptorAccess().setAppend(file, append);
        return file;
    }

    public static boolean appends(FileDescriptor file) {
        return SharedSecrets.getJavaIOFileDescriptorAccess().getAppend(file);
    }

    public static void close(FileDescriptor file) throws IOException {
        SharedSecrets.getJavaIOFileDescriptorAccess().close(file);
    }

    public static native int read(FileDescriptor file, byte[] bytes, int offset, int length) throws IOException;

    public static native void write(FileDescriptor file, byte[] bytes, int offset, int length) throws IOException;

    public static native int available(FileDescriptor file) throws IOException;

    public static native long position(FileDescriptor file) throws IOException;

    public static native void seek(FileDescriptor file, long position) throws IOException;

    public static native long length(FileDescriptor file) throws IOException;

    public static native void setLength(FileDescriptor file, long length) throws IOException;
}
