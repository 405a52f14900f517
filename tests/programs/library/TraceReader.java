import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;

/** Stack traces as they are printed: causes, suppressed exceptions, and frames of the library. */
public class TraceReader {
    static class Settings {
        static final int PORT = Integer.parseInt("eighty");
    }

    record Door(String name) implements AutoCloseable {
        public void close() {
            throw new IllegalStateException(name + " is stuck");
        }
    }

    public static void main(String[] args) throws Exception {
        System.setErr(System.out);
        try (Door outer = new Door("outer"); Door inner = new Door("inner")) {
            Stream.of("1", "x").map(Integer::valueOf).forEach(System.out::println);
        } catch (RuntimeException e) {
            new Exception("wrapped", e).printStackTrace();
        }
        for (int i = 0; i < 2; i++) {
            try {
                System.out.println(Settings.PORT);
            } catch (LinkageError e) {
                e.printStackTrace();
            }
        }
        try {
            new java.io.FileReader("/proc-or-not/../" + "x".repeat(5000));
        } catch (java.io.IOException e) {
            System.out.println(Arrays.toString(e.getStackTrace()));
        }
        Thread worker = new Thread(() -> new TreeMap<Object, Integer>().put(null, 1), "worker");
        worker.start();
        worker.join();
        try (ExecutorService pool = Executors.newSingleThreadExecutor()) {
            pool.submit(() -> 1 / args.length).get();
        } catch (ExecutionException e) {
            e.printStackTrace();
        }
        Thread.dumpStack();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        throw new AssertionError(42);
    }
}
