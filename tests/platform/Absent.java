import java.net.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.Callable;

/** Tries each thing that jvmlab does not provide, and prints what the user would read. For jvmlab only. */
public class Absent {
    static void attempt(String what, Callable<?> action) {
        try {
            System.out.println(what + ": gave " + action.call());
        } catch (Throwable problem) {
            System.out.println(what + ": " + problem);
        }
    }

    public static void main(String[] args) {
        attempt("sockets", () -> new ServerSocket());
        attempt("sockets", () -> new Socket(Proxy.NO_PROXY));
        attempt("sockets", () -> new Socket());
        attempt("sockets", () -> new DatagramSocket(null));
        attempt("sockets", () -> SocketChannel.open());
        attempt("sockets", () -> AsynchronousSocketChannel.open());
        attempt("sockets", () -> Selector.open());
        attempt("sockets", () -> java.net.http.HttpClient.newHttpClient());
        attempt("sockets", () -> NetworkInterface.getNetworkInterfaces());
        attempt("processes", () -> new ProcessBuilder("no-such-program").start());
        attempt("processes", () -> Runtime.getRuntime().exec(new String[] {"no-such-program"}, new String[] {"A=b"}));
        attempt("processes", () -> ProcessHandle.current());
        attempt("native libraries", () -> { System.loadLibrary("nosuchlibrary"); return 0; });
        attempt("native libraries", () -> { System.load("/work/libnosuchlibrary.so"); return 0; });
        attempt("native libraries", () -> java.lang.foreign.Linker.nativeLinker());
        attempt("windows", () -> new java.awt.Frame());
        attempt("windows", () -> new javax.swing.JFrame("title"));
        attempt("windows", () -> javax.swing.JOptionPane.showInputDialog("name?"));
        attempt("windows", () -> { javax.swing.SwingUtilities.invokeLater(() -> {}); return 0; });
        attempt("windows", () -> new java.awt.image.BufferedImage(1, 1, 1).createGraphics());
        attempt("links", () -> Files.createSymbolicLink(Path.of("a"), Path.of("b")));
        attempt("watching folders", () -> FileSystems.getDefault().newWatchService());
        attempt("management beans", () -> java.lang.management.ManagementFactory.getThreadMXBean());
        attempt("management beans", () -> java.lang.management.ManagementFactory.getRuntimeMXBean());
        attempt("preferences", () -> java.util.prefs.Preferences.userRoot());
    }
}
