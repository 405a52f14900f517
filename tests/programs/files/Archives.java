import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.nio.file.FileSystem;
import java.util.*;
import java.util.jar.*;
import java.util.zip.*;

/** Compression, checksums, zip files, and a class loaded from a jar that the program makes. */
public class Archives {
    public static class Plugin implements java.util.function.Supplier<String> {
        public String get() {
            return "loaded by " + getClass().getClassLoader().getName();
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] text = new byte[300_000];
        Random random = new Random(5);
        for (int i = 0; i < 3000; i++) Arrays.fill(text, i * 100, i * 100 + 100, (byte) random.nextInt());
        for (Checksum sum : List.of(new CRC32(), new Adler32(), new CRC32C())) {
            sum.update(text, 5, 1000);
            sum.update(200);
            sum.update(ByteBuffer.allocateDirect(64).put(text, 0, 64).position(3));
            System.out.println(Long.toHexString(sum.getValue()));
        }
        for (int level : new int[] {0, 1, 9}) {
            Deflater deflater = new Deflater(level);
            deflater.setInput(text);
            ByteBuffer packed = ByteBuffer.allocateDirect(310_000);
            while (deflater.deflate(packed, Deflater.SYNC_FLUSH) > 0) {}
            deflater.finish();
            while (!deflater.finished()) deflater.deflate(packed);
            Inflater inflater = new Inflater();
            inflater.setInput(packed.put((byte) 7).flip());
            byte[] back = new byte[text.length + 1];
            System.out.println(inflater.inflate(back) + " " + inflater.finished() + " " + inflater.getRemaining() + " "
                    + (inflater.getAdler() == deflater.getAdler()) + " " + (packed.limit() < text.length / 10));
        }
        try (var out = new GZIPOutputStream(new FileOutputStream("text.gz"))) {
            out.write(text);
        }
        try (var in = new GZIPInputStream(new FileInputStream("text.gz"), 7)) {
            System.out.println(Arrays.equals(text, in.readAllBytes()));
        }
        byte[] fromZlib = Base64.getDecoder().decode("eJzLSM3JyQcABiwCFQ==");
        System.out.println(new String(new InflaterInputStream(new ByteArrayInputStream(fromZlib)).readAllBytes()));
        for (byte[] damaged : List.of(Arrays.copyOf(fromZlib, 6), "plain text".getBytes())) {
            try {
                new InflaterInputStream(new ByteArrayInputStream(damaged)).readAllBytes();
            } catch (IOException e) {
                System.out.println(e.getClass());
            }
        }

        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        try (var jar = new JarOutputStream(new FileOutputStream("plugin.jar"), manifest);
                var in = Archives.class.getResourceAsStream("Archives$Plugin.class")) {
            jar.putNextEntry(new JarEntry("Archives$Plugin.class"));
            in.transferTo(jar);
            jar.setLevel(1);
            jar.putNextEntry(new JarEntry("docs/读我.txt"));
            jar.write("read me".getBytes());
        }
        try (ZipFile zip = new ZipFile("plugin.jar")) {
            System.out.println(zip.stream().map(ZipEntry::getName).toList() + " " + zip.getEntry("docs/读我.txt").getCrc());
        }
        try (var loader = new URLClassLoader("plugins", new URL[] {new File("plugin.jar").toURI().toURL()}, null)) {
            var plugin = (java.util.function.Supplier<?>) loader.loadClass("Archives$Plugin").getConstructor().newInstance();
            System.out.println(plugin.get() + ", " + new String(loader.getResource("docs/读我.txt").openStream().readAllBytes()));
        }
        try (FileSystem zip = FileSystems.newFileSystem(Path.of("plugin.jar"))) {
            Files.writeString(zip.getPath("docs/added.txt"), "added");
        }
        try (var in = new ZipInputStream(new FileInputStream("plugin.jar"))) {
            for (ZipEntry entry; (entry = in.getNextEntry()) != null; ) {
                if (entry.getName().endsWith(".txt")) System.out.println(entry + " " + new String(in.readAllBytes()));
            }
        }
    }
}
