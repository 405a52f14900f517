package jvmlab;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import java.io.*;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.*;
import java.util.concurrent.*;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Modifier;
import javax.tools.*;
import javax.tools.JavaFileObject.Kind;

/**
 * Keeps javac warm for python/jvmlab/_compiler.py, and compiles in memory until stdin closes.
 *
 * <p>A message is a list of records, a record is a list of fields, and the first field is a tag.
 * Each list, and each field's bytes, follow their length as a big-endian int.
 *
 * <pre>
 * request: "options" target seconds | "source" name text | "class" path bytes
 * reply:   "source" path | "class" path bytes | "error" file line column message text | "abort" why
 * </pre>
 *
 * The server exits after "abort".
 */
public final class CompileServer {
    private static final long STACK_BYTES = 32L << 20;

    private final JavaCompiler javac = ServiceLoader.load(JavaCompiler.class).findFirst().orElseThrow();
    /** Shared by all requests, because it holds the index of the class library. */
    private final StandardJavaFileManager library = javac.getStandardFileManager(null, Locale.ROOT, UTF_8);

    private CompileServer() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        var in = new DataInputStream(System.in);
        var out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
        var worker = Executors.newSingleThreadExecutor(job -> new Thread(null, job, "javac", STACK_BYTES));
        var server = new CompileServer();
        try {
            while (true) {
                var request = read(in);
                long seconds = Long.parseLong(text(request.getFirst()[2]));
                try {
                    write(out, worker.submit(() -> server.compile(request)).get(seconds, TimeUnit.SECONDS));
                } catch (TimeoutException e) {
                    write(out, List.<byte[][]>of(record("abort", "compiling took more than " + seconds + " s")));
                    break;
                } catch (ExecutionException e) {
                    write(out, List.<byte[][]>of(record("abort", describe(e))));
                    break;
                }
            }
        } catch (EOFException parentEnded) {
            // The ordinary way to stop.
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private static String describe(Throwable failure) {
        while (failure.getCause() != null) failure = failure.getCause();
        return switch (failure) {
            case StackOverflowError _ -> "the code is nested too deeply to compile";
            case OutOfMemoryError _ -> "compiling needs too much memory";
            default -> "javac failed with " + failure;
        };
    }

    private List<byte[][]> compile(List<byte[][]> request) throws IOException {
        var reply = new ArrayList<byte[][]>();
        var sources = new ArrayList<Source>();
        var files = new MemoryFiles(library, reply);
        for (byte[][] record : request.subList(1, request.size())) {
            if (text(record[0]).equals("source")) sources.add(new Source(text(record[1]), text(record[2])));
            else files.add(new ClassFile(text(record[1]), record[2]));
        }
        String target = text(request.getFirst()[1]);
        var options = List.of("-g", "-proc:none", "-nowarn", "-Xlint:none", "-source", target, "-target", target);
        var diagnostics = new DiagnosticCollector<JavaFileObject>();
        var task = (JavacTask) javac.getTask(Writer.nullWriter(), files, diagnostics, options, null, sources);
        task.setLocale(Locale.ROOT);

        var source = sources.iterator();
        for (var unit : task.parse()) reply.add(record("source", source.next().place(unit)));
        if (errors(diagnostics).isEmpty()) task.generate();
        reply.addAll(errors(diagnostics));
        return reply;
    }

    private static List<byte[][]> errors(DiagnosticCollector<JavaFileObject> diagnostics) {
        var errors = new ArrayList<byte[][]>();
        for (var found : diagnostics.getDiagnostics()) {
            if (found.getKind() != Diagnostic.Kind.ERROR) continue;
            String message = found.getMessage(Locale.ROOT);
            if (found.getSource() instanceof Source source && found.getPosition() != Diagnostic.NOPOS) {
                // javac's own column counts a tab as up to eight, which no editor does.
                int at = (int) Math.min(found.getPosition(), source.text.length());
                int start = source.text.lastIndexOf('\n', at - 1) + 1;
                int end = source.text.indexOf('\n', at);
                String line = source.text.substring(start, end < 0 ? source.text.length() : end);
                int column = source.text.codePointCount(start, at) + 1;
                errors.add(record("error", source.name, found.getLineNumber(), column, message, line));
            } else {
                errors.add(record("error", found.getSource() == null ? "" : found.getSource().getName(), 0, 0, message, ""));
            }
        }
        return errors;
    }

    /** Java text. One that comes without a name takes its class's, once it is parsed. */
    private static final class Source extends SimpleJavaFileObject {
        final String text;
        final boolean named;
        String name;
        /** The parser names a compact source file's class after this, so until then it must be an identifier. */
        URI uri;

        Source(String name, String text) {
            super(memory("source"), Kind.SOURCE);
            this.text = text;
            this.named = !name.isEmpty();
            this.name = named ? name : "Main.java";
            String stem = baseName().split("\\P{javaJavaIdentifierPart}", -1)[0];
            this.uri = memory((SourceVersion.isName(stem) ? stem : "Main") + ".java");
        }

        /** Settles the name, and returns the path by which a class file refers to this text. */
        String place(CompilationUnitTree unit) {
            if (!named) {
                unit.getTypeDecls().stream()
                        .filter(ClassTree.class::isInstance)
                        .map(ClassTree.class::cast)
                        .filter(type -> !type.getSimpleName().toString().startsWith("<"))
                        .min(Comparator.comparing(type -> !type.getModifiers().getFlags().contains(Modifier.PUBLIC)))
                        .ifPresent(type -> name = type.getSimpleName() + ".java");
            }
            uri = memory(baseName());
            var folder = unit.getPackageName() == null ? "" : unit.getPackageName().toString().replace('.', '/') + "/";
            return folder + baseName();
        }

        String baseName() {
            return name.substring(name.lastIndexOf('/') + 1);
        }

        @Override
        public URI toUri() {
            return uri;
        }

        @Override
        public String getName() {
            return name;
        }

        /** A public class may stand in a file of any name; only the two special names must match. */
        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return kind == Kind.SOURCE && (!simpleName.endsWith("-info") || baseName().equals(simpleName + ".java"));
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }
    }

    private static final class ClassFile extends SimpleJavaFileObject {
        final String binaryName;
        final byte[] bytes;

        ClassFile(String path, byte[] bytes) {
            super(memory(path), Kind.CLASS);
            this.binaryName = path.substring(0, path.length() - Kind.CLASS.extension.length()).replace('/', '.');
            this.bytes = bytes;
        }

        @Override
        public InputStream openInputStream() {
            return new ByteArrayInputStream(bytes);
        }
    }

    /** The class path is the request's classes and nothing of the host's; output goes into the reply. */
    private static final class MemoryFiles extends ForwardingJavaFileManager<JavaFileManager> {
        private final Map<String, List<JavaFileObject>> packages = new HashMap<>();
        private final List<byte[][]> reply;

        MemoryFiles(JavaFileManager library, List<byte[][]> reply) {
            super(library);
            this.reply = reply;
        }

        void add(ClassFile file) {
            String name = file.binaryName.substring(0, Math.max(0, file.binaryName.lastIndexOf('.')));
            packages.computeIfAbsent(name, _ -> new ArrayList<>()).add(file);
        }

        @Override
        public Iterable<JavaFileObject> list(Location location, String name, Set<Kind> kinds, boolean recurse)
                throws IOException {
            if (location != StandardLocation.CLASS_PATH) return super.list(location, name, kinds, recurse);
            return kinds.contains(Kind.CLASS) ? packages.getOrDefault(name, List.of()) : List.of();
        }

        @Override
        public String inferBinaryName(Location location, JavaFileObject file) {
            return file instanceof ClassFile own ? own.binaryName : super.inferBinaryName(location, file);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(Location location, String name, Kind kind, FileObject sibling) {
            String path = name.replace('.', '/') + kind.extension;
            return new SimpleJavaFileObject(memory(path), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return new ByteArrayOutputStream() {
                        @Override
                        public void close() {
                            reply.add(record("class", path, toByteArray()));
                        }
                    };
                }
            };
        }
    }

    private static URI memory(String path) {
        try {
            return new URI("memory", null, "/" + path, null);
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private static String text(byte[] field) {
        return new String(field, UTF_8);
    }

    private static byte[][] record(Object... fields) {
        return Arrays.stream(fields)
                .map(field -> field instanceof byte[] bytes ? bytes : field.toString().getBytes(UTF_8))
                .toArray(byte[][]::new);
    }

    private static List<byte[][]> read(DataInputStream in) throws IOException {
        var message = new ArrayList<byte[][]>();
        for (int records = in.readInt(); records > 0; records--) {
            var record = new byte[in.readInt()][];
            for (int i = 0; i < record.length; i++) in.readFully(record[i] = new byte[in.readInt()]);
            message.add(record);
        }
        return message;
    }

    private static void write(DataOutputStream out, List<byte[][]> message) throws IOException {
        out.writeInt(message.size());
        for (byte[][] record : message) {
            out.writeInt(record.length);
            for (byte[] field : record) {
                out.writeInt(field.length);
                out.write(field);
            }
        }
        out.flush();
    }
}
