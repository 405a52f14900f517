package sun.net.www.protocol.file;

import java.io.File;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.Proxy;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import sun.net.www.ParseUtil;

/** Opens {@code file:} URLs. The one in the library for Windows would put backslashes in their paths. */
public class Handler extends URLStreamHandler {
    @Override
    public URLConnection openConnection(URL url) throws IOException {
        if (!ParseUtil.isLocalFileURL(url)) {
            throw new MalformedURLException("jvmlab does not provide files of other hosts: " + url);
        }
        return new FileURLConnection(url, new File(ParseUtil.decode(url.getPath())));
    }

    @Override
    public URLConnection openConnection(URL url, Proxy proxy) throws IOException {
        return openConnection(url);
    }
}
