import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Prints HotSpot's verdict on each class file in a batch, one line each, without running any of their code.
 * The arguments are the batch, and a folder of the other classes that they may refer to.
 */
public class Judge extends ClassLoader {
    private final Path others;

    Judge(Path others) {
        super(null);
        this.others = others;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try {
            return define(Files.readAllBytes(others.resolve(name.replace('.', '/') + ".class")));
        } catch (IOException | IllegalArgumentException missing) {
            throw new ClassNotFoundException(name);
        }
    }

    private Class<?> define(byte[] bytes) {
        return defineClass(null, bytes, 0, bytes.length);
    }

    private String verdict(byte[] bytes) throws IllegalAccessException {
        Class<?> defined;
        try {
            defined = define(bytes);
        } catch (LinkageError | SecurityException error) {
            return "define " + error;
        }
        var lookup = MethodHandles.privateLookupIn(defined, MethodHandles.lookup());
        try {
            // Looking for a method links the class, and does not initialise it.
            lookup.findStatic(defined, "no such method", MethodType.methodType(void.class));
            throw new AssertionError();
        } catch (NoSuchMethodException linked) {
            return "accept";
        } catch (IllegalAccessException failed) {
            return "link " + failed.getCause();
        }
    }

    public static void main(String[] args) throws Exception {
        try (var batch = new DataInputStream(new BufferedInputStream(Files.newInputStream(Path.of(args[0]))))) {
            for (int left = batch.readInt(); left > 0; left--) {
                String verdict = new Judge(Path.of(args[1])).verdict(batch.readNBytes(batch.readInt()));
                System.out.println(verdict.replaceAll("[^!-~]+", " "));
            }
        }
    }
}
