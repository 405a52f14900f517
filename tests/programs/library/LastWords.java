import java.lang.ref.*;
import java.util.concurrent.Semaphore;

/** An object is finalized once, after its weak references are cleared and before its phantom ones. */
@SuppressWarnings("removal")
public class LastWords {
    static final Semaphore finalized = new Semaphore(0);
    static LastWords saved;
    final int[] luggage = {1, 2, 3};

    @Override protected void finalize() {
        System.out.println("finalize on " + Thread.currentThread().getName() + " with " + luggage[2]);
        saved = this;
        finalized.release();
        throw new IllegalStateException("nobody hears this");
    }

    public static void main(String[] args) throws Exception {
        saved = new LastWords() {};
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        WeakReference<Object> weak = new WeakReference<>(saved);
        PhantomReference<Object> phantom = new PhantomReference<>(saved, queue);
        System.gc();
        System.out.println("reachable: " + finalized.availablePermits());
        saved = null;
        System.gc();
        finalized.acquire();
        System.out.println("back: " + (saved != null) + ", weak " + weak.get() + ", phantom " + queue.poll());
        Thread.sleep(200);
        saved = null;
        System.gc();
        System.out.println("gone: " + (queue.remove(10_000) == phantom) + ", finalized again " + finalized.availablePermits());
        long end = System.currentTimeMillis() + 300;
        while (System.currentTimeMillis() < end) Thread.onSpinWait();
        System.out.println("waited");
    }
}
