import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

/** Looks at other threads: their states, groups, stacks and inherited values. */
public class ThreadCensus {
    static final InheritableThreadLocal<String> TEAM = new InheritableThreadLocal<>();

    static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
        String own = Arrays.stream(thread.getStackTrace()).filter(frame -> frame.getClassName().equals("ThreadCensus")).findFirst().map(StackTraceElement::getMethodName).orElse("none");
        System.out.println(thread.getName() + " " + state + " " + own);
    }

    public static void main(String[] args) throws Exception {
        Object gate = new Object();
        ThreadGroup group = new ThreadGroup("crew") {
            public void uncaughtException(Thread thread, Throwable problem) {
                System.out.println(thread.getName() + " died of " + problem);
            }
        };
        TEAM.set("blue");
        Thread worker = Thread.ofPlatform().group(group).name("worker-", 1).priority(7).unstarted(() -> {
            synchronized (gate) {
                try {
                    gate.wait();
                } catch (InterruptedException e) {
                    System.out.println(TEAM.get() + " " + Thread.holdsLock(gate) + " " + Thread.interrupted() + " " + e);
                }
            }
            while (!Thread.currentThread().isInterrupted()) LockSupport.parkNanos(gate, 1L << 50);
            try {
                Thread.sleep(1000);
            } catch (InterruptedException e) {
                throw new CancellationException(e.getMessage());
            }
        });
        await(worker, Thread.State.NEW);
        synchronized (gate) {
            worker.start();
            await(worker, Thread.State.BLOCKED);
        }
        await(worker, Thread.State.WAITING);
        System.out.println(group.activeCount() + " " + group.getParent().getName() + " " + worker.getPriority() + " " + Thread.getAllStackTraces().containsKey(worker));
        worker.interrupt();
        await(worker, Thread.State.TIMED_WAITING);
        System.out.println(LockSupport.getBlocker(worker) == gate);
        group.interrupt();
        worker.join();
        await(worker, Thread.State.TERMINATED);
        System.out.println(worker.getThreadGroup() + " " + group.activeCount() + " " + Thread.activeCount());
    }
}
