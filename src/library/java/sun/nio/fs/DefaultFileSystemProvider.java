package sun.nio.fs;

import java.nio.file.FileSystem;

/** Puts {@code java.nio.file} on the virtual disk, on every host. */
public final class DefaultFileSystemProvider {
    private DefaultFileSystemProvider() {}

    public static FileSystem theFileSystem() {
        return VirtualFileSystem.INSTANCE;
    }
}
