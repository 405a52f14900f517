public class IntQueue {
    private int[] values = new int[100];

    public int size() { return values.size(); }
}
