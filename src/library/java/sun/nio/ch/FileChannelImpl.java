package sun.nio.ch;

import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.*;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import jdk.internal.jvmlab.Descriptors;
import jdk.internal.jvmlab.Disk;

/** A channel to a file of the virtual disk. The library's streams know this class by its name. */
public final class FileChannelImpl extends FileChannel {
    /** The most that a transfer holds at one time. */
    private static final int PIECE = 64 << 10;
    private static final List<Lock> LOCKS = new ArrayList<>();

    private final FileDescriptor file;
    private final String path;
    private final boolean readable;
    private final boolean writable;
    /** The stream that this channel came from, if any. */
    private final Closeable parent;
    private boolean uninterruptible;

    private FileChannelImpl(FileDescriptor file, String path, boolean readable, boolean writable, Closeable parent) {
        this.file = file;
        this.path = path;
        this.readable = readable;
        this.writable = writable;
        this.parent = parent;
    }

    public static FileChannel open(FileDescriptor file, String path, boolean readable, boolean writable,
            boolean sync, boolean direct, Closeable parent) {
        return new FileChannelImpl(file, path, readable, writable, parent);
    }

    public void setUninterruptible() {
        uninterruptible = true;
    }

    /** Whether this is a standard stream, which has no size or position. */
    boolean isOther() {
        try {
            Descriptors.position(file);
            return false;
        } catch (IOException illegalSeek) {
            return true;
        }
    }

    int available() throws IOException {
        ensure(false, false);
        return Descriptors.available(file);
    }

    private void ensure(boolean reading, boolean writing) throws IOException {
        if (!isOpen()) {
            throw new ClosedChannelException();
        } else if (reading && !readable) {
            throw new NonReadableChannelException();
        } else if (writing && !writable) {
            throw new NonWritableChannelException();
        } else if (!uninterruptible && Thread.currentThread().isInterrupted()) {
            close();
            throw new ClosedByInterruptException();
        }
    }

    private static void notNegative(long number, String name) {
        if (number < 0) {
            throw new IllegalArgumentException("Negative " + name);
        }
    }

    @Override
    protected void implCloseChannel() throws IOException {
        synchronized (LOCKS) {
            for (Lock lock : List.copyOf(LOCKS)) {
                if (lock.channel() == this) {
                    LOCKS.remove(lock);
                }
            }
        }
        if (parent != null) {
            parent.close();
        } else {
            Descriptors.close(file);
        }
    }

    @Override
    public synchronized int read(ByteBuffer target) throws IOException {
        ensure(true, false);
        if (target.isReadOnly()) {
            throw new IllegalArgumentException("Read-only buffer");
        }
        if (target.hasArray()) {
            int start = target.arrayOffset() + target.position();
            int count = Descriptors.read(file, target.array(), start, target.remaining());
            target.position(target.position() + Math.max(count, 0));
            return count;
        }
        byte[] bytes = new byte[target.remaining()];
        int count = Descriptors.read(file, bytes, 0, bytes.length);
        target.put(bytes, 0, Math.max(count, 0));
        return count;
    }

    @Override
    public synchronized int write(ByteBuffer source) throws IOException {
        ensure(false, true);
        byte[] bytes = new byte[source.remaining()];
        source.get(bytes);
        Descriptors.write(file, bytes, 0, bytes.length);
        return bytes.length;
    }

    @Override
    public synchronized long read(ByteBuffer[] targets, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, targets.length);
        long total = 0;
        for (int index = offset; index < offset + length; index++) {
            int count = read(targets[index]);
            if (count < 0) {
                return total == 0 ? -1 : total;
            }
            total += count;
        }
        return total;
    }

    @Override
    public synchronized long write(ByteBuffer[] sources, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, sources.length);
        long total = 0;
        for (int index = offset; index < offset + length; index++) {
            total += write(sources[index]);
        }
        return total;
    }

    @Override
    public int read(ByteBuffer target, long position) throws IOException {
        return at(position, target, false);
    }

    @Override
    public int write(ByteBuffer source, long position) throws IOException {
        return at(position, source, true);
    }

    private synchronized int at(long position, ByteBuffer buffer, boolean writing) throws IOException {
        notNegative(position, "position");
        long saved = position();
        Descriptors.seek(file, position);
        try {
            return writing ? write(buffer) : read(buffer);
        } finally {
            Descriptors.seek(file, saved);
        }
    }

    @Override
    public synchronized long position() throws IOException {
        ensure(false, false);
        return Descriptors.appends(file) ? size() : Descriptors.position(file);
    }

    @Override
    public synchronized FileChannel position(long position) throws IOException {
        ensure(false, false);
        if (position < 0) {
            throw new IllegalArgumentException();
        }
        Descriptors.seek(file, position);
        return this;
    }

    @Override
    public long size() throws IOException {
        ensure(false, false);
        return Descriptors.length(file);
    }

    @Override
    public synchronized FileChannel truncate(long size) throws IOException {
        notNegative(size, "size");
        ensure(false, true);
        long position = Math.min(position(), size);
        if (size < size()) {
            Descriptors.setLength(file, size);
        }
        return position(position);
    }

    @Override
    public void force(boolean metaData) throws IOException {
        ensure(false, false);
    }

    @Override
    public long transferTo(long position, long count, WritableByteChannel target) throws IOException {
        notNegative(Math.min(position, count), "position or count");
        ensure(true, false);
        long total = Math.clamp(size() - position, 0, count);
        ByteBuffer piece = ByteBuffer.allocate((int) Math.min(total, PIECE));
        long done = 0;
        while (done < total && read(piece.clear().limit((int) Math.min(total - done, PIECE)), position + done) > 0) {
            done += target.write(piece.flip());
            if (piece.hasRemaining()) {
                break;
            }
        }
        return done;
    }

    @Override
    public long transferFrom(ReadableByteChannel source, long position, long count) throws IOException {
        notNegative(Math.min(position, count), "position or count");
        ensure(false, true);
        ByteBuffer piece = ByteBuffer.allocate((int) Math.min(count, PIECE));
        long done = 0;
        while (done < count && source.read(piece.clear().limit((int) Math.min(count - done, PIECE))) > 0) {
            done += write(piece.flip(), position + done);
        }
        return done;
    }

    /** Gives a copy of the bytes, so a later change to the file does not show in it. */
    @Override
    public MappedByteBuffer map(MapMode mode, long position, long size) throws IOException {
        notNegative(position, "position");
        notNegative(size, "size");
        if (size > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("Size exceeds Integer.MAX_VALUE");
        }
        ensure(true, mode != MapMode.READ_ONLY);
        if (mode != MapMode.READ_ONLY && mode != MapMode.PRIVATE) {
            throw new UnsupportedOperationException("jvmlab does not provide writing to mapped files");
        }
        if (size > size() - position) {
            if (!writable) {
                throw new IOException("Channel not open for writing - cannot extend file to required size");
            }
            Descriptors.setLength(file, position + size);
        }
        ByteBuffer copy = ByteBuffer.allocateDirect((int) size);
        read(copy, position);
        return (MappedByteBuffer) (mode == MapMode.READ_ONLY ? copy.clear().asReadOnlyBuffer() : copy.clear());
    }

    @Override
    public FileLock lock(long position, long size, boolean shared) throws IOException {
        return tryLock(position, size, shared);
    }

    /** No other process shares the disk, so a lock can clash only with one of the program's own. */
    @Override
    public FileLock tryLock(long position, long size, boolean shared) throws IOException {
        ensure(shared, !shared);
        Lock lock = new Lock(position, size == 0 ? Long.MAX_VALUE - position : size, shared);
        synchronized (LOCKS) {
            for (Lock held : LOCKS) {
                if (held.name.equals(lock.name) && held.overlaps(lock.position(), lock.size())) {
                    throw new OverlappingFileLockException();
                }
            }
            LOCKS.add(lock);
        }
        return lock;
    }

    private final class Lock extends FileLock {
        final String name = Disk.canonical(String.valueOf(path));

        Lock(long position, long size, boolean shared) {
            super(FileChannelImpl.this, position, size, shared);
        }

        @Override
        public boolean isValid() {
            synchronized (LOCKS) {
                return LOCKS.contains(this);
            }
        }

        @Override
        public void release() throws IOException {
            ensure(false, false);
            synchronized (LOCKS) {
                LOCKS.remove(this);
            }
        }
    }
}
