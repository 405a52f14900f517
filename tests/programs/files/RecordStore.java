import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.concurrent.Callable;

import static java.nio.file.StandardOpenOption.*;

/** Fixed-size records, through {@code RandomAccessFile} and through channels. */
public class RecordStore {
    static void attempt(Callable<?> action) {
        try {
            System.out.println("gave " + action.call());
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws Exception {
        try (RandomAccessFile file = new RandomAccessFile("store.db", "rw")) {
            for (int id : new int[] {3, 0, 9000}) {
                file.seek(id * 12L);
                file.writeInt(id);
                file.writeDouble(id / 4.0);
            }
            file.seek(36);
            System.out.println(file.length() + " " + file.readInt() + " " + file.readDouble() + " " + file.readLong());
            file.setLength(40);
            System.out.println(file.getFilePointer() + " " + file.read() + " " + file.getChannel().position());
            file.writeBytes("one\ntwo");
            file.seek(40);
            System.out.println(file.readLine() + file.readLine() + file.readLine());
            file.getFD().sync();
        }
        try (RandomAccessFile file = new RandomAccessFile("store.db", "r")) {
            attempt(() -> { file.write(1); return 0; });
            attempt(() -> { file.setLength(1); return 0; });
            attempt(() -> { file.seek(-1); return 0; });
            attempt(() -> file.getChannel().write(ByteBuffer.allocate(1)));
        }
        attempt(() -> new RandomAccessFile("other.db", "r"));

        Path path = Path.of("store.db");
        FileChannel channel = FileChannel.open(path, READ, WRITE);
        ByteBuffer direct = ByteBuffer.allocateDirect(7);
        System.out.println(channel.read(direct, 40) + " " + channel.position() + " " + StandardCharsets.UTF_8.decode(direct.flip()).length());
        System.out.println(channel.write(new ByteBuffer[] {ByteBuffer.wrap(new byte[] {1, 2}), direct.flip()}) + " " + channel.position());
        ByteBuffer[] parts = {ByteBuffer.allocate(2), ByteBuffer.allocate(100)};
        System.out.println(channel.position(0).read(parts) + " " + parts[0].getShort(0) + " " + channel.read(parts));
        MappedByteBuffer mapped = channel.map(FileChannel.MapMode.READ_ONLY, 36, 4);
        System.out.println(mapped.getInt() + " " + mapped.isReadOnly());
        System.out.println(channel.truncate(100).size() + " " + channel.truncate(9).position());
        ByteArrayOutputStream copy = new ByteArrayOutputStream();
        System.out.println(channel.transferTo(2, 100, Channels.newChannel(copy)) + " " + copy.toString().replace('\n', '/'));
        FileLock lock = channel.lock();
        try (FileChannel second = FileChannel.open(path, APPEND)) {
            attempt(second::tryLock);
            System.out.println(second.position() + " " + second.write(ByteBuffer.allocate(5)) + " " + second.position());
            attempt(() -> second.read(direct));
        }
        channel.close();
        System.out.println(lock.isValid() + " " + channel.isOpen());
        attempt(channel::size);
        attempt(() -> FileChannel.open(path, READ, APPEND));
        try (var scratch = Files.newByteChannel(Path.of("scratch"), CREATE_NEW, WRITE, DELETE_ON_CLOSE)) {
            System.out.println(scratch.write(ByteBuffer.allocate(3)) + " " + scratch.size());
        }
        System.out.println(Files.exists(Path.of("scratch")));
    }
}
