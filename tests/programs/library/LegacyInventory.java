import java.io.*;
import java.util.*;

/** Java as an old textbook writes it: raw types, Vector, Hashtable, Observer, Timer and pipes. */
@SuppressWarnings({"rawtypes", "unchecked", "deprecation"})
public class LegacyInventory extends Observable implements Cloneable {
    private Hashtable stock = new Hashtable();

    void add(String item, int count) {
        Integer old = (Integer) stock.get(item);
        stock.put(item, Integer.valueOf(count + (old == null ? 0 : old.intValue())));
        setChanged();
        notifyObservers(item);
    }

    public static void main(String args[]) throws Exception {
        final Vector seen = new Vector();
        LegacyInventory shop = new LegacyInventory();
        shop.addObserver(new Observer() {
            public void update(Observable source, Object item) {
                seen.addElement(item);
            }
        });
        String items[] = {"nut", "bolt", "nut", "washer"};
        for (int i = 0; i < items.length; i++) shop.add(items[i], i);
        for (Enumeration keys = shop.stock.keys(); keys.hasMoreElements(); ) System.out.println(keys.nextElement());
        System.out.println(seen + " " + (((LegacyInventory) shop.clone()).stock == shop.stock) + " " + new Date(99, 11, 31));
        try {
            for (Iterator i = seen.iterator(); i.hasNext(); ) seen.add(i.next());
        } catch (ConcurrentModificationException e) {
            System.out.println(e);
        }
        final PipedWriter pipe = new PipedWriter();
        BufferedReader reader = new BufferedReader(new PipedReader(pipe));
        final Timer timer = new Timer();
        timer.scheduleAtFixedRate(new TimerTask() {
            int ticks;

            public void run() {
                PrintWriter out = new PrintWriter(pipe, true);
                out.println(new StringBuffer("tick ").append(++ticks).reverse());
                if (ticks == 3) {
                    out.close();
                    timer.cancel();
                }
            }
        }, 10, 20);
        for (String line; (line = reader.readLine()) != null; ) System.out.println(line);
        new Stack().pop();
    }
}
