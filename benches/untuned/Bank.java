import java.util.concurrent.*;

/** Threads, monitors and a blocking queue. Size is the number of thousands of transfers. */
public class Bank {
    static class Account {
        private long balance;

        synchronized void change(long amount) {
            balance += amount;
        }
    }

    public static void main(String[] args) throws Exception {
        int size = args.length > 0 ? Integer.parseInt(args[0]) : 3000;
        Account[] accounts = new Account[16];
        for (int i = 0; i < accounts.length; i++) accounts[i] = new Account();
        try (ExecutorService clerks = Executors.newFixedThreadPool(3)) {
            for (int batch = 0; batch < size; batch++) {
                int from = batch % 5;
                clerks.execute(() -> {
                    for (int i = 0; i < 1000; i++) {
                        accounts[from].change(-i);
                        accounts[i % accounts.length].change(i);
                    }
                });
            }
        }
        System.out.println(accounts[0].balance + " " + accounts[15].balance);
    }
}
