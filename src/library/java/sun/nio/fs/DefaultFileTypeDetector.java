package sun.nio.fs;

import java.nio.file.Path;
import java.nio.file.spi.FileTypeDetector;

/** Knows no types of the host's, so {@code Files.probeContentType} goes by the library's own table. */
public final class DefaultFileTypeDetector extends AbstractFileTypeDetector {
    private DefaultFileTypeDetector() {}

    public static FileTypeDetector create() {
        return new DefaultFileTypeDetector();
    }

    @Override
    protected String implProbeContentType(Path file) {
        return null;
    }
}
