import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;

/** The rarer synchronisers of {@code java.util.concurrent}, used so that every schedule prints the same. */
public class KitchenOrders {
    static class Sum extends RecursiveTask<Long> {
        final int from, to;

        Sum(int from, int to) {
            this.from = from;
            this.to = to;
        }

        protected Long compute() {
            if (to - from < 50) return (long) (from + to - 1) * (to - from) / 2;
            Sum left = new Sum(from, (from + to) / 2);
            left.fork();
            return new Sum((from + to) / 2, to).compute() + left.join();
        }
    }

    public static void main(String[] args) throws Exception {
        LongAdder plates = new LongAdder();
        StampedLock till = new StampedLock();
        int[] cash = {0};
        Phaser courses = new Phaser(3) {
            protected boolean onAdvance(int phase, int parties) {
                System.out.println("course " + phase + ": " + plates + " plates");
                return phase == 2;
            }
        };
        try (ExecutorService cooks = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 3; i++) {
                cooks.execute(() -> {
                    while (!courses.isTerminated()) {
                        plates.increment();
                        long stamp = till.writeLock();
                        cash[0] += 5;
                        till.unlockWrite(stamp);
                        courses.arriveAndAwaitAdvance();
                    }
                });
            }
        }
        System.out.println(cash[0] + " " + new ForkJoinPool(3).invoke(new Sum(0, 1000)));
        Exchanger<String> hatch = new Exchanger<>();
        SynchronousQueue<String> hand = new SynchronousQueue<>();
        ScheduledExecutorService clock = Executors.newScheduledThreadPool(1);
        clock.schedule(() -> { hand.put(hatch.exchange("soup") + "!"); return null; }, 5, TimeUnit.MILLISECONDS);
        System.out.println(hatch.exchange("order") + " " + hand.take() + " " + hand.poll(5, TimeUnit.MILLISECONDS));
        Future<?> nap = clock.submit(() -> { Thread.sleep(Duration.ofHours(1)); return null; });
        System.out.println(nap.cancel(true) + " " + nap.state());
        clock.close();
        System.out.println(new CompletableFuture<String>().orTimeout(5, TimeUnit.MILLISECONDS).exceptionally(Throwable::toString).join());
        List<Integer> served = new CopyOnWriteArrayList<>();
        CompletableFuture<Void> done;
        try (SubmissionPublisher<Integer> tickets = new SubmissionPublisher<>()) {
            done = tickets.consume(served::add);
            for (int i = 0; i < 5; i++) tickets.submit(i);
        }
        done.join();
        System.out.println(served);
    }
}
