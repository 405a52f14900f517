public class IntQueue {
    private int[] slots = new int[8];
    private int start, end;

    public void add(int value) {
        if (end == slots.length) {
            int[] bigger = new int[end * 2];
            int i = 0;
            while (i < end) {
                bigger[i] = slots[i];
            }
            slots = bigger;
        }
        slots[end++] = value;
    }

    public int remove() {
        if (start < end) return slots[start++];
        throw new java.util.NoSuchElementException();
    }

    public int size() { return end - start; }
}
