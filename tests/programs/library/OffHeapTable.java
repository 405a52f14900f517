import java.io.*;
import java.lang.reflect.Field;
import java.nio.*;
import java.nio.channels.*;
import java.nio.charset.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import sun.misc.*;

/** The low road: {@code Unsafe}, signals, direct and mapped buffers, and decoders by hand. */
@SuppressWarnings("removal")
public class OffHeapTable {
    long id = 7;
    static String label = "static";

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        Unsafe unsafe = (Unsafe) field.get(null);
        OffHeapTable blank = (OffHeapTable) unsafe.allocateInstance(OffHeapTable.class);
        System.out.println(unsafe.getAndAddLong(blank, unsafe.objectFieldOffset(OffHeapTable.class.getDeclaredField("id")), 3) + " " + blank.id);
        Field label = OffHeapTable.class.getDeclaredField("label");
        System.out.println(unsafe.getObject(unsafe.staticFieldBase(label), unsafe.staticFieldOffset(label)));
        long table = unsafe.allocateMemory(16);
        unsafe.putLong(table + 8, 0x0000_0002_0000_0001L);
        table = unsafe.reallocateMemory(table, 1 << 20);
        int[] copy = new int[2];
        unsafe.copyMemory(null, table + 8, copy, Unsafe.ARRAY_INT_BASE_OFFSET, 8);
        unsafe.freeMemory(table);
        System.out.println(Arrays.toString(copy));

        long total = 0;
        for (int i = 0; i < 700; i++) total += ByteBuffer.allocateDirect(1 << 20).putInt(i).getInt(0);
        System.out.println(total);
        Path path = Files.write(Path.of("table.bin"), "héllo".getBytes());
        try (FileChannel channel = FileChannel.open(path)) {
            MappedByteBuffer mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, 2).load();
            CharBuffer text = CharBuffer.allocate(9);
            System.out.println(StandardCharsets.UTF_8.newDecoder().decode(mapped, text, true) + " " + text.flip());
        }
        try (RandomAccessFile file = new RandomAccessFile("counts.bin", "rw")) {
            MappedByteBuffer counts = file.getChannel().map(FileChannel.MapMode.PRIVATE, 0, 8);
            System.out.println(counts.putInt(4, 9).getLong(0) + " " + file.length() + " " + file.readLong());
        }
        CountDownLatch handled = new CountDownLatch(1);
        Signal.handle(new Signal("TERM"), signal -> {
            System.out.println(signal + " " + signal.getNumber());
            handled.countDown();
        });
        Signal.raise(new Signal("TERM"));
        handled.await();
    }
}
