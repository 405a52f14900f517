import java.io.*;
import java.time.LocalDate;
import java.util.*;

/** Serialization to a file, with cycles, records, custom hooks and the usual mistakes. */
public class SavedGame {
    enum Kind { SWORD, POTION }

    record Item(Kind kind, int weight) implements Serializable {}

    static class Being {
        String origin = "constructed";
    }

    static class Player extends Being implements Serializable {
        static int created = 0;
        String name;
        transient String password = "secret";
        Player friend;
        List<Item> bag = new ArrayList<>();
        Map<String, int[]> scores = new TreeMap<>();
        LocalDate joined = LocalDate.of(2024, 2, 29);

        Player(String name) {
            this.name = name;
            origin = "born";
            created++;
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            password = "reset";
        }
    }

    public static class Clock implements Externalizable {
        long ticks;

        public void writeExternal(ObjectOutput out) throws IOException {
            out.writeLong(ticks);
        }

        public void readExternal(ObjectInput in) throws IOException {
            ticks = in.readLong() + 1;
        }
    }

    public static void main(String[] args) throws Exception {
        Player ann = new Player("Ann"), bo = new Player("Bo");
        ann.friend = bo;
        bo.friend = ann;
        ann.bag.add(new Item(Kind.POTION, 2));
        ann.scores.put("cave", new int[] {3, 1});
        Comparator<String> byLength = (Comparator<String> & Serializable) (a, b) -> a.length() - b.length();
        try (var out = new ObjectOutputStream(new FileOutputStream("game.ser"))) {
            out.writeObject(ann);
            out.writeObject(new Clock());
            out.writeObject(byLength);
            out.writeObject(new HashSet<>(List.of(new java.math.BigInteger("123456789012345678901234567890"))));
        }
        try (var in = new ObjectInputStream(new FileInputStream("game.ser"))) {
            Player copy = (Player) in.readObject();
            System.out.println(copy.name + " " + copy.password + " " + copy.origin + " " + (copy.friend.friend == copy) + " " + Player.created);
            System.out.println(copy.bag + " " + Arrays.toString(copy.scores.get("cave")) + " " + copy.joined);
            System.out.println(((Clock) in.readObject()).ticks);
            @SuppressWarnings("unchecked")
            Comparator<String> order = (Comparator<String>) in.readObject();
            System.out.println(order.compare("abc", "a") + " " + in.readObject());
            in.readObject();
        } catch (EOFException e) {
            System.out.println(e);
        }
        System.out.println(ObjectStreamClass.lookup(Player.class) + " " + ObjectStreamClass.lookup(int[].class));
        try {
            new ObjectOutputStream(OutputStream.nullOutputStream()).writeObject(List.of(new Being()));
        } catch (NotSerializableException e) {
            System.out.println(e);
        }
    }
}
