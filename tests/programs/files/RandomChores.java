import java.io.*;
import java.nio.file.*;
import java.util.*;

import static java.nio.file.StandardCopyOption.*;

/** Seeded random operations on a few clashing names. It prints digests of the outcomes, or with an argument all of them. */
public class RandomChores {
    static final Random RANDOM = new Random(25);

    static Path anyPath() {
        Path path = Path.of("");
        for (int depth = 1 + RANDOM.nextInt(5) / 2; depth > 0; depth--) path = path.resolve("abc".charAt(RANDOM.nextInt(3)) + "");
        return path;
    }

    static Object chore(int kind, Path path, Path other) throws IOException {
        File file = path.toFile();
        switch (kind) {
            case 0: return file.mkdirs();
            case 1: return file.createNewFile();
            case 2: return file.delete();
            case 3: return file.renameTo(other.toFile());
            case 4: return file.list() == null ? file.length() : new TreeSet<>(List.of(file.list()));
            case 5: try (var out = new FileOutputStream(file, other.getNameCount() > 1)) { out.write(other.toString().getBytes()); return out.getChannel().position(); }
            case 6: try (var in = new FileInputStream(file)) { return new String(in.readAllBytes()); }
            case 7: return Files.createDirectory(path);
            case 8: return Files.createDirectories(path);
            case 9: return Files.createFile(path);
            case 10: return Files.deleteIfExists(path);
            case 11: return Files.copy(path, other);
            case 12: return Files.copy(path, other, REPLACE_EXISTING);
            case 13: return Files.move(path, other);
            case 14: return Files.move(path, other, REPLACE_EXISTING);
            case 15: return Files.move(path, other, ATOMIC_MOVE);
            case 16: return Files.readString(path);
            case 17: return Files.writeString(path, "+", StandardOpenOption.APPEND);
            case 18: try (var entries = Files.list(path)) { return entries.sorted().toList(); }
            case 19: return Files.isSameFile(path, other);
            case 20: return Files.notExists(path) + " " + Files.isRegularFile(path) + " " + Files.isWritable(path);
            default: try (var all = Files.walk(path)) { return all.sorted(Comparator.reverseOrder()).map(it -> it.toFile().delete()).toList(); }
        }
    }

    public static void main(String[] args) {
        int digest = 0;
        for (int round = 1; round <= 4000; round++) {
            int kind = RANDOM.nextInt(22);
            Path path = anyPath(), other = anyPath();
            Object outcome;
            try {
                outcome = chore(kind, path, other);
            } catch (IOException e) {
                outcome = e;
            }
            String line = (kind + " " + path + " " + other + ": " + outcome).replace(System.getProperty("user.dir") + "/", "");
            digest = 31 * digest + line.hashCode();
            if (args.length > 0) System.out.println(line);
            else if (round % 500 == 0) System.out.println(digest);
        }
    }
}
