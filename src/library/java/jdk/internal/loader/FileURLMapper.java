package jdk.internal.loader;

import java.io.File;
import java.net.URL;
import sun.net.www.ParseUtil;

/** Finds the jar that a class loader's URL names. The one in the library for Windows uses backslashes. */
final class FileURLMapper {
    private final String path;

    FileURLMapper(URL url) {
        path = ParseUtil.isLocalFileURL(url) ? ParseUtil.decode(url.getFile()) : null;
    }

    String getPath() {
        return path;
    }

    boolean exists() {
        return path != null && new File(path).exists();
    }
}
