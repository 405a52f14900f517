package jdk.internal.jvmlab;

import java.io.PrintWriter;
import java.io.StringWriter;

/** What the host asks of a program once it has stopped. */
final class Host {
    /** The message of an exception, and what {@code printStackTrace} prints. */
    static String[] describe(Throwable exception) {
        StringWriter trace = new StringWriter();
        exception.printStackTrace(new PrintWriter(trace));
        return new String[] {exception.getMessage(), trace.toString()};
    }
}
