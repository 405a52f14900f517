package sun.nio.fs;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import jdk.internal.jvmlab.Descriptors;
import jdk.internal.jvmlab.Disk;
import sun.nio.ch.FileChannelImpl;

/** What {@code Files} does, on the virtual disk, with the exceptions that it throws on Linux. */
final class VirtualProvider extends AbstractFileSystemProvider {
    /** Passes on what an operation of {@link Disk} gave, unless it failed. */
    static int check(int code, Path path, Path otherPath) throws IOException {
        if (code >= 0) {
            return code;
        }
        String file = path.toString();
        String other = Objects.toString(otherPath, null);
        throw switch (code) {
            case Disk.NOT_FOUND -> new NoSuchFileException(file, other, null);
            case Disk.NOT_GRANTED -> new NoSuchFileException(file, other, Disk.reason(code));
            case Disk.DENIED -> new AccessDeniedException(file, other, null);
            case Disk.EXISTS -> new FileAlreadyExistsException(file, other, null);
            default -> new FileSystemException(file, other, Disk.reason(code));
        };
    }

    private static String onDisk(Path path) {
        return VirtualPath.of(path).onDisk();
    }

    @Override
    public String getScheme() {
        return "file";
    }

    @Override
    public FileSystem newFileSystem(URI uri, Map<String, ?> environment) {
        getFileSystem(uri);
        throw new FileSystemAlreadyExistsException();
    }

    @Override
    public FileSystem getFileSystem(URI uri) {
        if (!getPath(uri).equals(VirtualPath.ROOT)) {
            throw new IllegalArgumentException("Path component should be '/'");
        }
        return VirtualFileSystem.INSTANCE;
    }

    @Override
    public Path getPath(URI uri) {
        return new File(uri).toPath();
    }

    @Override
    public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        for (OpenOption option : options) {
            if (!(Objects.requireNonNull(option) instanceof StandardOpenOption || option instanceof LinkOption)) {
                throw new UnsupportedOperationException(option + " not supported");
            }
        }
        boolean append = options.contains(APPEND);
        boolean write = append || options.contains(WRITE);
        boolean read = !write || options.contains(READ);
        if (append && (read || options.contains(TRUNCATE_EXISTING))) {
            String clash = read ? "READ + APPEND" : "APPEND + TRUNCATE_EXISTING";
            throw new IllegalArgumentException(clash + " not allowed");
        }
        int access = read ? Disk.READ : 0;
        if (write) {
            access |= Disk.WRITE | (append ? Disk.APPEND : 0) | (options.contains(CREATE) ? Disk.CREATE : 0)
                    | (options.contains(TRUNCATE_EXISTING) ? Disk.TRUNCATE : 0)
                    | (options.contains(CREATE_NEW) ? Disk.CREATE | Disk.EXCLUSIVE : 0);
        }
        int number = Disk.open(onDisk(path), access, VirtualAttributes.initialMode(0666, attributes));
        if (number == Disk.IS_A_DIRECTORY && !write) {
            // Linux opens the directory, and reading it throws this.
            throw new IOException(Disk.reason(number));
        }
        check(number, path, null);
        if (options.contains(DELETE_ON_CLOSE)) {
            Disk.remove(onDisk(path));
        }
        return FileChannelImpl.open(Descriptors.of(number, append), path.toString(), read, write, false, false, null);
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        return newFileChannel(path, options, attributes);
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path directory, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        Disk.Status status = new Disk.Status();
        int code = Disk.status(onDisk(directory), true, status);
        if (code == Disk.NOT_A_DIRECTORY || check(code, directory, null) == 0 && status.kind != Disk.DIRECTORY) {
            throw new NotDirectoryException(directory.toString());
        }
        String[] names = Disk.list(onDisk(directory));
        check(names == null ? Disk.DENIED : 0, directory, null);
        return new VirtualListing(directory, names, Objects.requireNonNull(filter));
    }

    @Override
    public void createDirectory(Path directory, FileAttribute<?>... attributes) throws IOException {
        int mode = VirtualAttributes.initialMode(0777, attributes);
        check(Disk.createDirectory(onDisk(directory), mode), directory, null);
    }

    @Override
    boolean implDelete(Path path, boolean mustExist) throws IOException {
        int code = Disk.remove(onDisk(path));
        if (code == Disk.NOT_EMPTY) {
            throw new DirectoryNotEmptyException(path.toString());
        }
        return (mustExist || code != Disk.NOT_FOUND) && check(code, path, null) == 0;
    }

    @Override
    public void copy(Path source, Path target, CopyOption... given) throws IOException {
        List<CopyOption> options = List.of(given);
        if (options.contains(ATOMIC_MOVE)) {
            throw new UnsupportedOperationException("Unsupported copy option: " + ATOMIC_MOVE);
        }
        VirtualAttributes original = VirtualAttributes.of(VirtualPath.of(source), true);
        if (!makeWay(source, target, options)) {
            return;
        }
        if (original.isDirectory()) {
            createDirectory(target);
        } else {
            try (FileChannel from = newFileChannel(source, Set.of(READ));
                    FileChannel to = newFileChannel(target, Set.of(WRITE, CREATE_NEW))) {
                to.transferFrom(from, 0, Long.MAX_VALUE);
            }
        }
        if (options.contains(COPY_ATTRIBUTES)) {
            Disk.setModified(onDisk(target), original.modified);
            Disk.setMode(onDisk(target), original.mode);
        }
    }

    @Override
    public void move(Path source, Path target, CopyOption... given) throws IOException {
        List<CopyOption> options = List.of(given);
        if (options.contains(COPY_ATTRIBUTES)) {
            throw new UnsupportedOperationException("Unsupported option: " + COPY_ATTRIBUTES);
        }
        boolean atomic = options.contains(ATOMIC_MOVE);
        if (!atomic) {
            VirtualAttributes.of(VirtualPath.of(source), false);
            if (!makeWay(source, target, options)) {
                return;
            }
        }
        int code = Disk.rename(onDisk(source), onDisk(target));
        if (code != Disk.CROSS_DEVICE) {
            check(code, source, target);
        } else if (atomic) {
            throw new AtomicMoveNotSupportedException(source.toString(), target.toString(), Disk.reason(code));
        } else {
            copy(source, target, COPY_ATTRIBUTES);
            try {
                delete(source);
            } catch (IOException failure) {
                delete(target);
                throw failure;
            }
        }
    }

    /** Frees the name of the target of a copy or a move. False if that is the source itself. */
    private boolean makeWay(Path source, Path target, List<CopyOption> options) throws IOException {
        if (!exists(target, LinkOption.NOFOLLOW_LINKS)) {
            return true;
        }
        if (Disk.canonical(onDisk(source)).equals(Disk.canonical(onDisk(target)))) {
            return false;
        }
        check(options.contains(REPLACE_EXISTING) ? 0 : Disk.EXISTS, target, null);
        return implDelete(target, true);
    }

    @Override
    public boolean isSameFile(Path first, Path second) throws IOException {
        return VirtualPath.of(first).equals(Objects.requireNonNull(second))
                || second instanceof VirtualPath && first.toRealPath().equals(second.toRealPath());
    }

    @Override
    public boolean isHidden(Path path) {
        return VirtualPath.of(path).toFile().isHidden();
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        int granted = VirtualAttributes.of(VirtualPath.of(path), true).mode;
        for (AccessMode mode : modes) {
            check((granted & 0400 >> mode.ordinal()) == 0 ? Disk.DENIED : 0, path, null);
        }
    }

    @Override
    public boolean exists(Path path, LinkOption... options) {
        return VirtualAttributes.find(VirtualPath.of(path), Util.followLinks(options)) != null;
    }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Path path, Class<V> type, LinkOption... options) {
        Map<Class<?>, String> names = Map.of(BasicFileAttributeView.class, "basic",
                FileOwnerAttributeView.class, "owner", PosixFileAttributeView.class, "posix");
        return type.cast(getFileAttributeView(path, names.getOrDefault(type, ""), options));
    }

    @Override
    DynamicFileAttributeView getFileAttributeView(Path path, String name, LinkOption... options) {
        boolean known = VirtualFileSystem.INSTANCE.supportedFileAttributeViews().contains(name);
        return known ? new VirtualAttributes.View(name, VirtualPath.of(path), Util.followLinks(options)) : null;
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws IOException {
        if (!type.isAssignableFrom(PosixFileAttributes.class)) {
            throw new UnsupportedOperationException();
        }
        return type.cast(VirtualAttributes.of(VirtualPath.of(path), Util.followLinks(options)));
    }

    @Override
    public FileStore getFileStore(Path path) {
        throw VirtualFileSystem.notProvided("file stores");
    }

    @Override
    public AsynchronousFileChannel newAsynchronousFileChannel(
            Path path, Set<? extends OpenOption> options, ExecutorService executor, FileAttribute<?>... attributes) {
        throw VirtualFileSystem.notProvided("asynchronous channels");
    }

    @Override
    public void createSymbolicLink(Path link, Path target, FileAttribute<?>... attributes) {
        throw VirtualFileSystem.notProvided("links");
    }

    @Override
    public void createLink(Path link, Path existing) {
        throw VirtualFileSystem.notProvided("links");
    }

    @Override
    public Path readSymbolicLink(Path link) {
        throw VirtualFileSystem.notProvided("links");
    }

    @Override
    public byte[] getSunPathForSocketFile(Path path) {
        throw VirtualFileSystem.notProvided("sockets");
    }
}
