package java.lang;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The program's environment, which is empty. */
final class ProcessEnvironment {
    private ProcessEnvironment() {}

    static String getenv(String name) {
        Objects.requireNonNull(name);
        return null;
    }

    static Map<String, String> getenv() {
        return Collections.unmodifiableMap(environment());
    }

    static Map<String, String> environment() {
        return new HashMap<>();
    }

    static Map<String, String> emptyEnvironment(int capacity) {
        return environment();
    }
}
