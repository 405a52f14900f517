import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;

/** Class files and data, found through class loaders, URLs and the {@code jrt:} file system. */
public class LibraryResources {
    static String magic(InputStream stream) throws IOException {
        try (var in = new DataInputStream(stream)) {
            return Integer.toHexString(in.readInt()) + " " + in.readInt();
        }
    }

    public static void main(String[] args) throws Exception {
        URL object = Object.class.getResource("Object.class"), own = LibraryResources.class.getResource("LibraryResources.class");
        System.out.println(object + " " + magic(object.openStream()) + " " + magic(String.class.getResourceAsStream("String.class")));
        System.out.println(own.getProtocol() + " " + magic(own.openStream()) + " " + magic(Files.newInputStream(Path.of(own.toURI()))));
        System.out.println(ClassLoader.getSystemResource("java/sql/Date.class") + " " + ClassLoader.getSystemResource("missing.txt"));
        Path functions = Path.of(URI.create("jrt:/java.base/java/util/function"));
        try (var classes = Files.list(functions)) {
            System.out.println(classes.count() + " " + magic(Files.newInputStream(functions.resolve("Supplier.class"))));
        }
        System.out.println(Character.getName('λ') + " " + Currency.getInstance(Locale.JAPAN));

        Properties settings = new Properties();
        settings.setProperty("greeting", "héllo = world");
        settings.store(new FileWriter("app_fr.properties"), "settings");
        settings.storeToXML(new FileOutputStream("app.xml"), null);
        Properties read = new Properties();
        read.loadFromXML(Path.of("app.xml").toUri().toURL().openStream());
        ClassLoader here = new URLClassLoader(new URL[] {new File("").toURI().toURL()});
        System.out.println(read + " " + ResourceBundle.getBundle("app", Locale.FRANCE, here).getString("greeting"));
    }
}
