import java.io.*;
import java.util.*;

/** {@code java.io.File}: names, folders, renaming and deleting. */
public class FolderTidy {
    static void tree(File folder, String indent) {
        File[] entries = folder.listFiles();
        Arrays.sort(entries);
        for (File entry : entries) {
            System.out.println(indent + entry.getName() + (entry.isDirectory() ? "/" : " " + entry.length()));
            if (entry.isDirectory()) tree(entry, indent + "  ");
        }
    }

    static void show(Object... values) {
        System.out.println(Arrays.deepToString(values));
    }

    public static void main(String[] args) throws Exception {
        for (String name : List.of("", "/", "a//b/", "/a/./b/../c", "..", ".hidden", "a\\b")) {
            File file = new File(name);
            show(file, file.getName(), file.getParent(), file.isAbsolute(), file.isHidden(), file.hashCode(), new File(file, "/x/"));
        }
        show(new File("/a b/é").toURI(), new File(new java.net.URI("file:/a%20b/")), File.separator, File.pathSeparator, File.listRoots());
        show(new File("/no/./such/../file").getCanonicalPath(), new File("x").getAbsolutePath().equals(System.getProperty("user.dir") + "/x"));
        File deep = new File("photos/2025/june");
        show(deep.mkdir(), deep.mkdirs(), deep.mkdirs(), deep.exists(), deep.isFile(), deep.list(), deep.canExecute());
        File note = new File(deep, "note.txt");
        show(note.exists(), note.length(), note.lastModified(), note.createNewFile(), note.createNewFile(), note.list());
        show(note.canRead(), note.canWrite(), note.canExecute(), note.setLastModified(86_400_000L), note.lastModified());
        try (Writer out = new FileWriter(new File("photos", "index.html"))) {
            out.write("<ul></ul>");
        }
        show((Object) new File("photos").list((folder, name) -> name.endsWith(".html")));
        show(new File("photos").delete(), new File("photos").renameTo(new File("photos/2025/all")), note.renameTo(deep));
        show(new File("photos/2025").renameTo(new File("archive")), note.exists(), new File("gone").renameTo(new File("here")));
        tree(new File("."), "");
        try (Reader open = new FileReader("photos/index.html")) {
            show(new File("archive/june/note.txt").renameTo(new File("photos/index.html")), (char) open.read());
        }
        show(new File("archive/june").delete(), new File("archive/june").delete(), new File("").exists(), new File("").delete());
        tree(new File("."), "");
        File temporary = File.createTempFile("lab", ".dat");
        temporary.deleteOnExit();
        show(temporary.getParent(), temporary.getName().matches("lab\\d+\\.dat"), temporary.isFile());
        try {
            new File("no/file").createNewFile();
        } catch (IOException e) {
            System.out.println(e);
        }
    }
}
