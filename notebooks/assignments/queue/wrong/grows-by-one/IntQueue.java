public class IntQueue {
    private int[] all = {};
    private int taken;

    public void add(int value) {
        all = java.util.Arrays.copyOf(all, all.length + 1);
        all[all.length - 1] = value;
    }

    public int remove() {
        if (size() == 0) throw new java.util.NoSuchElementException();
        return all[taken++];
    }

    public int size() { return all.length - taken; }
}
