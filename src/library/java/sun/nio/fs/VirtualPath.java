package sun.nio.fs;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import jdk.internal.jvmlab.Disk;

/** A Unix path. Its text has no repeated slash, and none at its end unless it is the root. */
final class VirtualPath implements Path {
    static final VirtualPath ROOT = new VirtualPath("/");

    private final String text;
    private List<String> names;

    VirtualPath(String text) {
        this.text = text;
    }

    static VirtualPath of(Path path) {
        if (Objects.requireNonNull(path) instanceof VirtualPath ours) {
            return ours;
        }
        throw new ProviderMismatchException();
    }

    private static VirtualPath join(boolean absolute, List<String> names) {
        return new VirtualPath((absolute ? "/" : "") + String.join("/", names));
    }

    /** The root has no names, and the empty path has one that is empty. */
    private List<String> names() {
        if (names == null) {
            names = text.equals("/") ? List.of() : List.of(text.substring(isAbsolute() ? 1 : 0).split("/"));
        }
        return names;
    }

    /** The names without {@code .}, and with {@code ..} only at the start of a relative path. */
    private List<String> normalNames() {
        List<String> kept = new ArrayList<>();
        for (String name : names()) {
            boolean up = name.equals("..");
            if (up && !kept.isEmpty() && !kept.getLast().equals("..")) {
                kept.removeLast();
            } else if (up ? !isAbsolute() : !name.equals(".") && !name.isEmpty()) {
                kept.add(name);
            }
        }
        return kept;
    }

    /** What {@link Disk} calls this file. */
    String onDisk() {
        return text.isEmpty() ? "." : text;
    }

    @Override
    public FileSystem getFileSystem() {
        return VirtualFileSystem.INSTANCE;
    }

    @Override
    public boolean isAbsolute() {
        return text.startsWith("/");
    }

    @Override
    public Path getRoot() {
        return isAbsolute() ? ROOT : null;
    }

    @Override
    public Path getFileName() {
        return text.equals("/") ? null : new VirtualPath(text.substring(text.lastIndexOf('/') + 1));
    }

    @Override
    public Path getParent() {
        int slash = text.lastIndexOf('/');
        return slash < 0 || text.equals("/") ? null : new VirtualPath(text.substring(0, Math.max(slash, 1)));
    }

    @Override
    public int getNameCount() {
        return names().size();
    }

    @Override
    public Path getName(int index) {
        return subpath(index, index + 1);
    }

    @Override
    public Path subpath(int begin, int end) {
        if (begin < 0 || begin >= end || end > getNameCount()) {
            throw new IllegalArgumentException();
        }
        return join(false, names().subList(begin, end));
    }

    @Override
    public boolean startsWith(Path other) {
        return Objects.requireNonNull(other) instanceof VirtualPath start && isAbsolute() == start.isAbsolute()
                && (start.text.equals("/") || (text + "/").startsWith(start.text + "/"));
    }

    @Override
    public boolean endsWith(Path other) {
        return Objects.requireNonNull(other) instanceof VirtualPath end
                && (equals(end) || !end.isAbsolute() && !end.text.isEmpty() && text.endsWith("/" + end.text));
    }

    @Override
    public Path normalize() {
        return join(isAbsolute(), normalNames());
    }

    @Override
    public Path resolve(Path other) {
        VirtualPath child = of(other);
        return child.isAbsolute() || text.isEmpty() ? child : new VirtualPath(Disk.tidy(text + "/" + child.text));
    }

    @Override
    public Path relativize(Path other) {
        VirtualPath target = of(other);
        if (isAbsolute() != target.isAbsolute()) {
            throw new IllegalArgumentException("'other' is different type of Path");
        }
        if (text.isEmpty()) {
            return target;
        }
        List<String> from = normalNames();
        List<String> to = target.normalNames();
        int shared = 0;
        while (shared < Math.min(from.size(), to.size()) && from.get(shared).equals(to.get(shared))) {
            shared++;
        }
        if (from.subList(shared, from.size()).contains("..")) {
            throw new IllegalArgumentException("Unable to compute relative  path from " + this + " to " + other);
        }
        List<String> route = new ArrayList<>(Collections.nCopies(from.size() - shared, ".."));
        route.addAll(to.subList(shared, to.size()));
        return join(false, route);
    }

    @Override
    public URI toUri() {
        return URI.create("file://" + URI.create(new File(text).toURI().toASCIIString()).getRawPath());
    }

    @Override
    public Path toAbsolutePath() {
        return new VirtualPath("/work").resolve(this);
    }

    @Override
    public Path toRealPath(LinkOption... options) throws IOException {
        boolean followLinks = Util.followLinks(options);
        VirtualProvider.check(Disk.status(onDisk(), followLinks, new Disk.Status()), this, null);
        return followLinks ? new VirtualPath(Disk.canonical(text)) : toAbsolutePath().normalize();
    }

    @Override
    public WatchKey register(WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
        throw new ProviderMismatchException();
    }

    @Override
    public int compareTo(Path other) {
        return text.compareTo(((VirtualPath) other).text);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof VirtualPath path && text.equals(path.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
