import java.util.*;

public class IntQueue {
    private int[] items = new int[8];
    private int count;

    public void add(int value) {
        if (count == items.length) items = Arrays.copyOf(items, count * 2);
        items[count++] = value;
    }

    public int remove() {
        if (count == 0) throw new NoSuchElementException();
        int first = items[0];
        count--;
        for (int i = 0; i < count; i++) items[i] = items[i + 1];
        return first;
    }

    public int size() { return count; }
}
