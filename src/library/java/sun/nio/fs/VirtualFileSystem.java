package sun.nio.fs;

import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import jdk.internal.jvmlab.Disk;

/** The default file system: it makes paths and matches them. */
final class VirtualFileSystem extends FileSystem {
    static final VirtualFileSystem INSTANCE = new VirtualFileSystem();

    private final VirtualProvider provider = new VirtualProvider();

    private VirtualFileSystem() {}

    static UnsupportedOperationException notProvided(String what) {
        return new UnsupportedOperationException("jvmlab does not provide " + what);
    }

    @Override
    public Path getPath(String first, String... more) {
        StringBuilder joined = new StringBuilder(first);
        for (String next : more) {
            if (!next.isEmpty()) {
                joined.append(joined.isEmpty() ? "" : "/").append(next);
            }
        }
        String text = joined.toString();
        if (text.indexOf(0) >= 0) {
            throw new InvalidPathException(text, "Nul character not allowed");
        }
        return new VirtualPath(Disk.tidy(text));
    }

    @Override
    public PathMatcher getPathMatcher(String syntaxAndPattern) {
        int colon = syntaxAndPattern.indexOf(':');
        if (colon <= 0) {
            throw new IllegalArgumentException();
        }
        String syntax = syntaxAndPattern.substring(0, colon);
        String text = syntaxAndPattern.substring(colon + 1);
        Pattern pattern = Pattern.compile(switch (syntax.toLowerCase(Locale.ROOT)) {
            case "glob" -> Globs.toUnixRegexPattern(text);
            case "regex" -> text;
            default -> throw new UnsupportedOperationException("Syntax '" + syntax + "' not recognized");
        });
        return path -> pattern.matcher(path.toString()).matches();
    }

    @Override
    public FileSystemProvider provider() {
        return provider;
    }

    @Override
    public void close() {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public boolean isReadOnly() {
        return false;
    }

    @Override
    public String getSeparator() {
        return "/";
    }

    @Override
    public Iterable<Path> getRootDirectories() {
        return List.of(VirtualPath.ROOT);
    }

    @Override
    public Iterable<FileStore> getFileStores() {
        return List.of();
    }

    @Override
    public Set<String> supportedFileAttributeViews() {
        return Set.of("basic", "owner", "posix");
    }

    @Override
    public UserPrincipalLookupService getUserPrincipalLookupService() {
        throw notProvided("users and groups");
    }

    @Override
    public WatchService newWatchService() {
        throw notProvided("watching folders");
    }
}
