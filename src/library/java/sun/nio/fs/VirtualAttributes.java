package sun.nio.fs;

import java.io.IOException;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.GroupPrincipal;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.UserPrincipal;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import jdk.internal.jvmlab.Disk;

/** A file's attributes at one moment. The disk keeps one time for each file, and has one user. */
final class VirtualAttributes extends Disk.Status implements PosixFileAttributes {
    private enum User implements GroupPrincipal {
        user;

        @Override
        public String getName() {
            return name();
        }
    }

    static VirtualAttributes of(VirtualPath file, boolean followLinks) throws IOException {
        VirtualAttributes attributes = new VirtualAttributes();
        int code = Disk.status(file.onDisk(), followLinks, attributes);
        VirtualProvider.check(code == Disk.NOT_A_DIRECTORY ? Disk.NOT_FOUND : code, file, null);
        return attributes;
    }

    /** Null if the file does not exist. */
    static VirtualAttributes find(VirtualPath file, boolean followLinks) {
        VirtualAttributes attributes = new VirtualAttributes();
        return Disk.status(file.onDisk(), followLinks, attributes) < 0 ? null : attributes;
    }

    /** The permission bits that a new file should get. */
    static int initialMode(int mode, FileAttribute<?>... attributes) {
        for (FileAttribute<?> attribute : attributes) {
            if (!attribute.name().equals("posix:permissions")) {
                throw new UnsupportedOperationException(
                        "'" + attribute.name() + "' not supported as initial attribute");
            }
            mode = modeOf((Set<?>) attribute.value());
        }
        return mode;
    }

    private static int modeOf(Set<?> permissions) {
        int mode = 0;
        for (Object permission : permissions) {
            mode |= 0400 >> ((PosixFilePermission) permission).ordinal();
        }
        return mode;
    }

    @Override
    public Set<PosixFilePermission> permissions() {
        Set<PosixFilePermission> permissions = EnumSet.allOf(PosixFilePermission.class);
        permissions.removeIf(permission -> (mode & 0400 >> permission.ordinal()) == 0);
        return permissions;
    }

    @Override
    public UserPrincipal owner() {
        return User.user;
    }

    @Override
    public GroupPrincipal group() {
        return User.user;
    }

    @Override
    public FileTime lastModifiedTime() {
        return FileTime.from(modified, TimeUnit.NANOSECONDS);
    }

    @Override
    public FileTime lastAccessTime() {
        return lastModifiedTime();
    }

    @Override
    public FileTime creationTime() {
        return lastModifiedTime();
    }

    @Override
    public boolean isRegularFile() {
        return kind == Disk.REGULAR;
    }

    @Override
    public boolean isDirectory() {
        return kind == Disk.DIRECTORY;
    }

    @Override
    public boolean isSymbolicLink() {
        return kind == Disk.LINK;
    }

    @Override
    public boolean isOther() {
        return kind == Disk.DEVICE;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public Object fileKey() {
        return null;
    }

    /** The {@code basic}, {@code owner} and {@code posix} views of a file. */
    static final class View extends AbstractBasicFileAttributeView implements PosixFileAttributeView {
        private final String name;
        private final VirtualPath file;
        private final boolean followLinks;

        View(String name, VirtualPath file, boolean followLinks) {
            this.name = name;
            this.file = file;
            this.followLinks = followLinks;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public VirtualAttributes readAttributes() throws IOException {
            return of(file, followLinks);
        }

        @Override
        public Map<String, Object> readAttributes(String[] requested) throws IOException {
            Set<String> known = switch (name) {
                case "basic" -> basicAttributeNames;
                case "owner" -> Set.of("owner");
                default -> Util.newSet(basicAttributeNames, "owner", "group", "permissions");
            };
            AttributesBuilder answer = AttributesBuilder.create(known, requested);
            VirtualAttributes attributes = readAttributes();
            if (known.contains("size")) {
                addRequestedBasicAttributes(attributes, answer);
            }
            var posix = Map.of("owner", User.user, "group", User.user, "permissions", attributes.permissions());
            posix.forEach((key, value) -> {
                if (known.contains(key) && answer.match(key)) {
                    answer.add(key, value);
                }
            });
            return answer.unmodifiableMap();
        }

        @Override
        public void setAttribute(String attribute, Object value) throws IOException {
            if (name.equals("posix") && attribute.equals("permissions")) {
                setMode(modeOf((Set<?>) value));
            } else {
                super.setAttribute(attribute, value);
            }
        }

        @Override
        public void setTimes(FileTime modified, FileTime accessed, FileTime created) throws IOException {
            if (modified != null) {
                VirtualProvider.check(Disk.setModified(file.onDisk(), modified.to(TimeUnit.NANOSECONDS)), file, null);
            }
        }

        @Override
        public void setPermissions(Set<PosixFilePermission> permissions) throws IOException {
            setMode(modeOf(permissions));
        }

        private void setMode(int mode) throws IOException {
            VirtualProvider.check(Disk.setMode(file.onDisk(), mode), file, null);
        }

        @Override
        public UserPrincipal getOwner() throws IOException {
            return readAttributes().owner();
        }

        @Override
        public void setOwner(UserPrincipal owner) {
            if (owner != User.user) {
                throw VirtualFileSystem.notProvided("users and groups");
            }
        }

        @Override
        public void setGroup(GroupPrincipal group) {
            setOwner(group);
        }
    }
}
