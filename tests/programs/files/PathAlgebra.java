import java.net.URI;
import java.nio.file.*;
import java.util.*;
import java.util.function.*;

/** Every operation of {@code Path}, on odd paths and on all pairs of them. */
public class PathAlgebra {
    static String attempt(Supplier<?> operation) {
        try {
            return "'" + operation.get() + "'";
        } catch (IllegalArgumentException e) {
            return e.toString();
        }
    }

    public static void main(String[] args) {
        List<Path> paths = new ArrayList<>();
        for (String text : " / . .. a ab a/b a//b/c/ /a /a/b /.. /a/../b ./a a/. a/.. ../a ../.. a/../../b b".split(" ")) {
            paths.add(Path.of(text));
        }
        for (Path path : paths) {
            System.out.println(Arrays.asList(path, path.getRoot(), path.getParent(), path.getFileName(), path.getNameCount(),
                    path.normalize(), path.hashCode(), path.resolveSibling("z"), attempt(() -> path.getName(0)), attempt(() -> path.subpath(1, 2))));
            StringJoiner row = new StringJoiner(" ", "  ", "");
            for (Path other : paths) {
                row.add((path.startsWith(other) ? "S" : "") + (path.endsWith(other) ? "E" : "") + Integer.signum(path.compareTo(other))
                        + path.resolve(other) + attempt(() -> path.relativize(other)).replace("java.lang.IllegalArgumentException", "").hashCode() % 1000);
            }
            System.out.println(row);
        }
        System.out.println(Path.of("", "a", "", "/b") + " " + Path.of("/a b/é#").toUri() + " " + Path.of("/tmp").toUri());
        System.out.println(Path.of(URI.create("file:///a%20b/%C3%A9")) + " " + attempt(() -> Path.of("a\0b").getRoot()).length());
    }
}
