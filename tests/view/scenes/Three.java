/** Three threads: one holds a lock while it sleeps, one waits for that lock, and main waits for both. */
public class Three {
    int count;

    synchronized void add(int amount) {
        int seen = count;
        try {
            Thread.sleep(10);
        } catch (InterruptedException e) {
            return;
        }
        count = seen + amount;
    }

    public static void main(String[] args) throws InterruptedException {
        Three shared = new Three();
        Thread a = new Thread(() -> shared.add(1), "a"), b = new Thread(() -> shared.add(2), "b");
        a.start();
        b.start();
        a.join();
        b.join();
        System.out.println(shared.count);
    }
}
