import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** A dependency injector and an object printer, as a course on reflection builds them. */
public class TinyFramework {
    @Retention(RetentionPolicy.RUNTIME)
    @Repeatable(Tags.class)
    @Inherited
    @interface Tag {
        String value();

        int[] weights() default {1, 2};

        Class<?> kind() default Void.class;
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Inherited
    @interface Tags {
        Tag[] value();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Checked {}

    @Tag("a")
    @Tag(value = "b", kind = int[].class)
    abstract static class Base<T extends Comparable<? super T>> {
        protected volatile Map<@Checked String, ? extends List<T[]>> table;

        abstract <E extends Exception> T first(@Tag("p") T one, int... rest) throws E;
    }

    static class Service extends Base<String> {
        private final long id = Long.parseLong("7");
        static char mark = 'x';

        String first(String one, int... rest) {
            return one.substring(rest[0]);
        }
    }

    record Pair<A>(@Tag("left") A left, double right) {}

    interface Greeter {
        String name() throws java.io.IOException;

        default String greet() throws Exception {
            return "hello " + name();
        }
    }

    static void attempt(java.util.concurrent.Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (Exception e) {
            System.out.println(e.getClass().getName() + " " + (e instanceof InaccessibleObjectException ? "" : e.getMessage()) + " " + e.getCause());
        }
    }

    public static void main(String[] args) throws Exception {
        for (Tag tag : Service.class.getAnnotationsByType(Tag.class)) System.out.println(tag.value() + Arrays.toString(tag.weights()) + tag.kind());
        System.out.println(Base.class.toGenericString() + " " + Service.class.getGenericSuperclass() + " " + Base.class.getDeclaredField("table").getAnnotatedType());
        Method first = Base.class.getDeclaredMethods()[0];
        System.out.println(first.toGenericString() + " " + first.getParameters()[0].getAnnotation(Tag.class).value() + " " + first.getParameters()[1]);
        System.out.println(Arrays.stream(Service.class.getDeclaredMethods()).map(m -> m + " " + m.isBridge()).sorted().toList());
        for (RecordComponent part : Pair.class.getRecordComponents()) {
            System.out.println(part.getGenericType() + " " + part.getAccessor().invoke(new Pair<>('c', 2)) + " " + part.getAnnotations().length);
        }
        System.out.println(Arrays.toString(Pair.class.getDeclaredConstructors()[0].getParameters()));
        Service service = Service.class.getDeclaredConstructor().newInstance();
        Field id = Service.class.getDeclaredField("id"), mark = Service.class.getDeclaredField("mark");
        attempt(() -> { id.setLong(service, 8); return id.get(service); });
        id.setAccessible(true);
        attempt(() -> { id.set(service, 9); return id.getDouble(service); });
        attempt(() -> id.getInt(service));
        attempt(() -> id.get("other"));
        attempt(() -> { mark.set(null, 1); return 0; });
        attempt(() -> first.invoke(service, "word", new int[] {1}));
        attempt(() -> first.invoke(service, "word", new int[] {}));
        attempt(() -> first.invoke(service, "word"));
        attempt(() -> first.invoke(service, "word", 1));
        attempt(() -> first.invoke("other", "word", null));
        attempt(() -> Base.class.getDeclaredConstructor().newInstance());
        attempt(() -> { String.class.getDeclaredField("value").setAccessible(true); return 0; });
        attempt(() -> { Array.set(new int[1], 0, 1L); return 0; });
        attempt(() -> Array.getInt(new byte[1], 1));
        attempt(() -> Array.getLength("text"));
        attempt(() -> Array.newInstance(String.class, 2, 3).getClass().getTypeName());
        Greeter greeter = (Greeter) Proxy.newProxyInstance(Greeter.class.getClassLoader(), new Class<?>[] {Greeter.class},
                (proxy, method, arguments) -> method.isDefault() ? InvocationHandler.invokeDefault(proxy, method) : method.getName());
        attempt(greeter::greet);
        Object task = Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (proxy, method, arguments) -> null);
        System.out.println(task.getClass().getPackage() + " " + task.getClass().getModule().isNamed());
        Object local = new Object() {};
        System.out.println(local.getClass().getEnclosingMethod() + " " + local.getClass().getNestHost() + " " + TinyFramework.class.getDeclaredClasses().length);
        System.out.println(String.class.getModule() + " " + java.sql.Date.class.getClassLoader().getName() + " " + String.class.getPackage() + " " + Runtime.version().feature());
    }
}
