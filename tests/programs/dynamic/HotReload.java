import java.io.*;
import java.lang.module.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

/** What goes wrong with class loaders: twins, missing classes, bad bytes and split packages. */
public class HotReload {
    public static class Counter implements IntSupplier {
        static int count;
        public int getAsInt() { return ++count; }
    }

    public static class Needy implements Supplier<Object> {
        public Object get() { return new Counter(); }
    }

    public static class Nosy implements Supplier<Object> {
        public Object get() { return new Counter[] {null}.length + " " + Counter.count; }
    }

    static byte[] bytes(String name) throws IOException {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        }
    }

    static class Reloader extends ClassLoader {
        static { registerAsParallelCapable(); }

        Reloader(ClassLoader parent) { super("reloader", parent); }

        Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }

        @SuppressWarnings("unchecked")
        <T> T create(Class<?> twin) throws Exception {
            return (T) define(twin.getName(), bytes(twin.getName())).getConstructor().newInstance();
        }
    }

    static void attempt(java.util.concurrent.Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (Throwable e) {
            System.out.println((e + " / " + e.getCause()).replaceAll(" @\\w+", ""));
        }
    }

    public static void main(String[] args) throws Exception {
        ClassLoader app = HotReload.class.getClassLoader();
        new Counter().getAsInt();
        Reloader loader = new Reloader(app);
        IntSupplier twin = loader.create(Counter.class);
        System.out.println(twin.getAsInt() + " " + (twin.getClass() == Counter.class) + " " + twin.getClass().arrayType().getClassLoader().getName());
        attempt(() -> (Counter) twin);
        attempt(() -> loader.create(Counter.class));
        Supplier<Object> needy = new Reloader(null).create(Needy.class);
        attempt(needy::get);
        attempt(needy::get);
        attempt(() -> needy.getClass().getNestHost());
        attempt(() -> new Reloader(app).<Supplier<Object>>create(Nosy.class).get());
        byte[] good = bytes("HotReload$Counter");
        attempt(() -> new Reloader(app).define("Other", good));
        attempt(() -> new Reloader(app).define("java.lang.Mine", good));
        attempt(() -> new Reloader(app).define(null, good).getName());
        for (byte[] bad : List.of(Arrays.copyOf(good, 50), new byte[20])) {
            try {
                new Reloader(app).define(null, bad);
            } catch (LinkageError e) {
                System.out.println(e.getClass());
            }
        }
        attempt(() -> Class.forName("[[LHotReload$Counter;", false, loader).componentType().componentType() == twin.getClass());
        attempt(() -> Class.forName("java/lang/String"));
        attempt(() -> Class.forName("[V"));
        attempt(() -> Class.forName("int"));
        attempt(() -> Class.forName("HotReload", true, new ClassLoader(null) {
            public Class<?> loadClass(String name) { return String.class; }
        }));
        attempt(() -> ServiceLoader.load(java.nio.file.spi.FileSystemProvider.class).stream().map(it -> it.type().getSimpleName()).sorted().toList());
        attempt(() -> ModuleLayer.boot().findModule("java.sql").map(module -> module.getDescriptor().exports().size() + " " + module.canRead(Object.class.getModule())));
        attempt(() -> Proxy.newProxyInstance(loader, new Class<?>[] {Supplier.class, Comparable.class}, (proxy, method, arguments) -> { throw new IOException(method.getName()); }).hashCode());
    }
}
