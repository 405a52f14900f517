public class IntQueue {
    public void add(int value) {
        throw new UnsupportedOperationException("write add");
    }

    public int remove() {
        throw new UnsupportedOperationException("write remove");
    }

    public int size() {
        throw new UnsupportedOperationException("write size");
    }
}
