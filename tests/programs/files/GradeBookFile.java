import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** The classic streams, readers and writers, as a first course uses them. */
public class GradeBookFile {
    public static void main(String[] args) throws IOException {
        try (PrintWriter out = new PrintWriter("grades.txt")) {
            out.printf("%s %d %.1f%n", "Ada", 19, 97.5);
            out.println("李雷 20 88.0");
        }
        try (FileWriter more = new FileWriter("grades.txt", true)) {
            more.write("Zoë 21 71.25\r\n");
        }
        try (Scanner in = new Scanner(new File("grades.txt"))) {
            while (in.hasNext()) System.out.println(in.next() + "|" + in.nextInt() + "|" + in.nextDouble());
        }
        try (var in = new LineNumberReader(new FileReader("grades.txt", StandardCharsets.ISO_8859_1))) {
            for (String line; (line = in.readLine()) != null; ) System.out.println(in.getLineNumber() + ": " + line.length());
        }
        try (var out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream("numbers.bin")))) {
            for (int i = 0; i < 50_000; i++) out.writeInt(i * i);
            out.writeUTF("end");
        }
        FileInputStream raw = new FileInputStream("numbers.bin");
        System.out.println(raw.available() + " " + raw.skip(4 * 49_999) + " " + raw.available());
        DataInputStream data = new DataInputStream(raw);
        System.out.println(data.readInt() + " " + data.readUTF() + " " + raw.read() + " " + raw.read(new byte[3]));
        System.out.println(raw.skip(10) + " " + raw.available() + " " + raw.read(new byte[0]) + " " + raw.getFD().valid());
        attempt(data::readLong);
        attempt(() -> raw.read(new byte[2], 1, 2));
        attempt(() -> raw.skip(-1_000_000));
        raw.close();
        attempt(raw::read);
        attempt(raw::available);
        try (var from = new FileInputStream("numbers.bin"); var to = new FileOutputStream("copy.bin")) {
            System.out.println(from.transferTo(to) + " " + new File("copy.bin").length());
        }
        attempt(() -> new FileReader("missing.txt"));
        attempt(() -> new Scanner(new File("no/such/folder.txt")));
        attempt(() -> new FileWriter("no/such/folder.txt"));
        attempt(() -> new FileReader("grades.txt/inside"));
        attempt(() -> new FileReader("nowhere/../grades.txt"));
        attempt(() -> new FileReader("."));
        attempt(() -> new FileWriter("."));
        attempt(() -> new FileReader(""));
        attempt(() -> new FileReader("a\0b"));
        attempt(() -> new FileWriter("x".repeat(256)));
        try (PrintStream sink = new PrintStream("/dev/null")) {
            sink.println("gone");
            System.out.println(sink.checkError() + " " + new FileInputStream("/dev/null").read());
        }
    }

    static void attempt(java.util.concurrent.Callable<?> action) {
        try {
            System.out.println("gave " + action.call());
        } catch (Exception e) {
            System.out.println(e.toString().replace("x".repeat(256), "x..."));
        }
    }
}
