package java.io;

import java.util.concurrent.TimeUnit;
import jdk.internal.jvmlab.Descriptors;
import jdk.internal.jvmlab.Disk;

/** Puts {@link File} on the virtual disk, with Unix's conventions on every host. */
final class DefaultFileSystem extends FileSystem {
    private DefaultFileSystem() {}

    public static FileSystem getFileSystem() {
        return new DefaultFileSystem();
    }

    /** An empty {@code File} stands for the working directory. */
    private static String name(File file) {
        return file.getPath().isEmpty() ? "." : file.getPath();
    }

    /** Null if the file does not exist. */
    private static Disk.Status status(File file) {
        Disk.Status status = new Disk.Status();
        return Disk.status(name(file), true, status) < 0 ? null : status;
    }

    @Override
    public char getSeparator() {
        return '/';
    }

    @Override
    public char getPathSeparator() {
        return ':';
    }

    @Override
    public String normalize(String path) {
        return Disk.tidy(path);
    }

    @Override
    public int prefixLength(String path) {
        return path.startsWith("/") ? 1 : 0;
    }

    @Override
    public String resolve(String parent, String child) {
        return child.isEmpty() ? parent : Disk.tidy(parent + "/" + child);
    }

    @Override
    public String getDefaultParent() {
        return "/";
    }

    @Override
    public String fromURIPath(String path) {
        return Disk.tidy(path);
    }

    @Override
    public boolean isAbsolute(File file) {
        return file.getPrefixLength() > 0;
    }

    @Override
    public boolean isInvalid(File file) {
        return file.getPath().indexOf(0) >= 0;
    }

    @Override
    public String resolve(File file) {
        return isAbsolute(file) ? file.getPath() : resolve("/work", file.getPath());
    }

    @Override
    public String canonicalize(String path) {
        return Disk.canonical(path);
    }

    @Override
    public int getBooleanAttributes(File file) {
        Disk.Status status = status(file);
        int hidden = file.getName().startsWith(".") ? BA_HIDDEN : 0;
        if (status == null) {
            return hidden;
        }
        return hidden | BA_EXISTS | (status.kind == Disk.REGULAR ? BA_REGULAR : 0)
                | (status.kind == Disk.DIRECTORY ? BA_DIRECTORY : 0);
    }

    @Override
    public boolean checkAccess(File file, int access) {
        Disk.Status status = status(file);
        return status != null && (status.mode & access << 6) != 0;
    }

    @Override
    public boolean setPermission(File file, int access, boolean enable, boolean ownerOnly) {
        Disk.Status status = status(file);
        int bits = access * (ownerOnly ? 0100 : 0111);
        return status != null && Disk.setMode(name(file), enable ? status.mode | bits : status.mode & ~bits) == 0;
    }

    @Override
    public boolean setReadOnly(File file) {
        return setPermission(file, ACCESS_WRITE, false, false);
    }

    @Override
    public long getLastModifiedTime(File file) {
        Disk.Status status = status(file);
        return status == null ? 0 : status.modified / 1_000_000;
    }

    @Override
    public boolean setLastModifiedTime(File file, long time) {
        return Disk.setModified(name(file), TimeUnit.MILLISECONDS.toNanos(time)) == 0;
    }

    @Override
    public long getLength(File file) {
        Disk.Status status = status(file);
        return status == null ? 0 : status.size;
    }

    @Override
    public boolean createFileExclusively(String path) throws IOException {
        int number = Disk.open(path, Disk.WRITE | Disk.CREATE | Disk.EXCLUSIVE, 0666);
        if (number >= 0) {
            Descriptors.close(Descriptors.of(number, false));
        } else if (number != Disk.EXISTS) {
            throw new IOException(Disk.reason(number));
        }
        return number >= 0;
    }

    @Override
    public boolean delete(File file) {
        return Disk.remove(file.getPath()) == 0;
    }

    @Override
    public String[] list(File file) {
        return Disk.list(name(file));
    }

    @Override
    public boolean createDirectory(File file) {
        return Disk.createDirectory(name(file), 0777) == 0;
    }

    @Override
    public boolean rename(File from, File to) {
        return Disk.rename(from.getPath(), to.getPath()) == 0;
    }

    @Override
    public File[] listRoots() {
        return new File[] {new File("/")};
    }

    @Override
    public long getSpace(File file, int which) {
        return status(file) == null ? 0 : Disk.SPACE;
    }

    @Override
    public int getNameMax(String path) {
        return 255;
    }

    @Override
    public int compare(File first, File second) {
        return first.getPath().compareTo(second.getPath());
    }

    @Override
    public int hashCode(File file) {
        // The constant is part of the specification of File.hashCode.
        return file.getPath().hashCode() ^ 1234321;
    }
}
