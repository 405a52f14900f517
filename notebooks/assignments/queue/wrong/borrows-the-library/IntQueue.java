import java.util.ArrayDeque;

public class IntQueue {
    private final ArrayDeque<Integer> deque = new ArrayDeque<>();

    public void add(int value) { deque.add(value); }

    public int remove() { return deque.remove(); }

    public int size() { return deque.size(); }
}
