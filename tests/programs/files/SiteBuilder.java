import java.io.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.stream.*;

import static java.nio.file.StandardCopyOption.*;

/** {@code Files}: a small site is written, searched, copied and removed. */
public class SiteBuilder {
    static void attempt(Callable<?> action) {
        try {
            System.out.println("gave " + action.call());
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    static List<String> sorted(Stream<Path> paths) {
        try (paths) {
            return paths.map(Path::toString).sorted().toList();
        }
    }

    public static void main(String[] args) throws Exception {
        Path site = Path.of("site"), posts = site.resolve("posts/2026"), index = site.resolve("index.md");
        Files.createDirectories(posts);
        Files.writeString(index, "# Hello\nwörld\n");
        Files.write(posts.resolve("first.md"), List.of("one", "two", "three"));
        Files.write(posts.resolve("logo.png"), new byte[] {(byte) 0x89, 'P'});
        Files.writeString(index, "more", StandardOpenOption.APPEND);
        try (BufferedWriter out = Files.newBufferedWriter(site.resolve(".config"))) {
            out.write("draft=true");
        }
        System.out.println(Files.readAllLines(index) + " " + Files.size(index) + " " + Files.isHidden(site.resolve(".config")));
        try (Stream<String> lines = Files.lines(posts.resolve("first.md")); Scanner words = new Scanner(index)) {
            System.out.println(lines.parallel().mapToInt(String::length).sum() + " " + words.tokens().count());
        }
        System.out.println(sorted(Files.walk(site)) + "\n" + sorted(Files.list(site)) + "\n" + sorted(Files.walk(site, 1, FileVisitOption.FOLLOW_LINKS)));
        PathMatcher text = FileSystems.getDefault().getPathMatcher("glob:**/*.{md,txt}");
        System.out.println(sorted(Files.find(site, 9, (path, attributes) -> attributes.isRegularFile() && text.matches(path))));
        try (DirectoryStream<Path> pictures = Files.newDirectoryStream(posts, "*.p?g")) {
            for (Path picture : pictures) System.out.println(picture + " " + Files.probeContentType(picture));
            attempt(pictures::iterator);
        }

        Files.setLastModifiedTime(index, FileTime.fromMillis(1_000_000_123));
        Path backup = Files.copy(index, Path.of("index.bak"), COPY_ATTRIBUTES);
        System.out.println(Files.getLastModifiedTime(backup) + " " + Files.mismatch(index, backup) + " " + Files.isSameFile(index, posts.resolve("../../index.md")));
        System.out.println(new TreeMap<>(Files.readAttributes(backup, "size,isDirectory,lastModifiedTime")));
        Files.setPosixFilePermissions(backup, PosixFilePermissions.fromString("rwxr-----"));
        System.out.println(PosixFilePermissions.toString(Files.getPosixFilePermissions(backup)) + " " + Files.isExecutable(backup) + " " + Files.isExecutable(index));
        System.out.println(Files.copy(new ByteArrayInputStream(new byte[70_000]), backup, REPLACE_EXISTING) + " " + Files.copy(index, System.out));

        attempt(() -> Files.readString(Path.of("missing")));
        attempt(() -> Files.readString(posts.resolve("logo.png")));
        attempt(() -> Files.readAllBytes(site));
        attempt(() -> Files.writeString(site, ""));
        attempt(() -> Files.writeString(Path.of("no/file"), ""));
        attempt(() -> Files.createFile(index));
        attempt(() -> Files.createDirectory(site));
        attempt(() -> Files.createDirectories(index));
        attempt(() -> Files.size(index.resolve("below")));
        attempt(() -> Files.list(index));
        attempt(() -> Files.list(Path.of("missing")));
        attempt(() -> Files.deleteIfExists(site));
        attempt(() -> Files.deleteIfExists(Path.of("missing")));
        attempt(() -> { Files.delete(Path.of("missing")); return 0; });
        attempt(() -> Files.copy(index, backup));
        attempt(() -> Files.copy(index, site, REPLACE_EXISTING));
        attempt(() -> Files.copy(index, index));
        attempt(() -> Files.move(index, backup));
        attempt(() -> Files.move(Path.of("missing"), Path.of("other")));
        attempt(() -> Files.move(site, posts.resolve("loop")));
        attempt(() -> Files.move(index, backup, ATOMIC_MOVE));
        attempt(() -> Files.getAttribute(backup, "colour"));
        attempt(() -> Path.of("missing").toRealPath());

        Path temporary = Files.createTempDirectory("site");
        Path moved = Files.move(backup, temporary.resolve("kept"));
        System.out.println(Files.readAllLines(moved) + " " + Files.notExists(backup) + " " + Files.getPosixFilePermissions(temporary).size());
        for (Path root : List.of(site, temporary)) {
            Files.walkFileTree(root, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                    Files.delete(file);
                    return FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult postVisitDirectory(Path folder, IOException failure) throws IOException {
                    return visitFile(folder, null);
                }
            });
        }
        System.out.println(sorted(Files.walk(Path.of(""))) + " " + Files.exists(temporary));
    }
}
