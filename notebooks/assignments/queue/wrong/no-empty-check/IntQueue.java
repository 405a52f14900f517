public class IntQueue {
    private int[] data = new int[16];
    private int head, tail;

    public void add(int value) {
        if (tail == data.length) data = java.util.Arrays.copyOf(data, tail * 2);
        data[tail++] = value;
    }

    public int remove() { return data[head++]; }

    public int size() { return tail - head; }
}
