package sun.nio.fs;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** The entries that a directory had when it was opened, in the order of their names. */
final class VirtualListing implements DirectoryStream<Path>, Iterator<Path> {
    private final Path directory;
    private final String[] names;
    private final Filter<? super Path> filter;
    private int index;
    private Path accepted;
    private boolean started;
    private boolean closed;

    VirtualListing(Path directory, String[] names, Filter<? super Path> filter) {
        this.directory = directory;
        this.names = names;
        this.filter = filter;
    }

    @Override
    public synchronized Iterator<Path> iterator() {
        if (closed || started) {
            throw new IllegalStateException(closed ? "Directory stream is closed" : "Iterator already obtained");
        }
        started = true;
        return this;
    }

    @Override
    public synchronized boolean hasNext() {
        while (accepted == null && !closed && index < names.length) {
            Path entry = directory.resolve(names[index++]);
            try {
                accepted = filter.accept(entry) ? entry : null;
            } catch (IOException failure) {
                throw new DirectoryIteratorException(failure);
            }
        }
        return accepted != null;
    }

    @Override
    public synchronized Path next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        Path entry = accepted;
        accepted = null;
        return entry;
    }

    @Override
    public synchronized void close() {
        closed = true;
    }
}
