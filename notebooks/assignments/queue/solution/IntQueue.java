import java.util.NoSuchElementException;

/** A ring buffer that doubles when it is full. */
public class IntQueue {
    private int[] values = new int[4];
    private int front;
    private int size;

    public void add(int value) {
        if (size == values.length) grow();
        values[(front + size++) % values.length] = value;
    }

    public int remove() {
        if (size == 0) throw new NoSuchElementException("the queue is empty");
        int value = values[front];
        front = (front + 1) % values.length;
        size--;
        return value;
    }

    public int size() {
        return size;
    }

    private void grow() {
        int[] larger = new int[2 * size];
        for (int i = 0; i < size; i++) larger[i] = values[(front + i) % size];
        values = larger;
        front = 0;
    }
}
