import java.util.Random;

/** A random graph, with cycles, sharing and cards of several widths. */
public class Tangle {
    static Tangle root;
    Tangle left, right;
    Object payload;

    static void build(int seed) {
        Random random = new Random(seed);
        Tangle[] nodes = new Tangle[2 + random.nextInt(9)];
        for (int i = 0; i < nodes.length; i++) nodes[i] = new Tangle();
        for (Tangle node : nodes) {
            if (random.nextBoolean()) node.left = nodes[random.nextInt(nodes.length)];
            if (random.nextInt(4) > 0) node.right = nodes[random.nextInt(nodes.length)];
            if (random.nextInt(5) == 0) node.payload = "x".repeat(random.nextInt(20));
        }
        root = nodes[0];
        Tangle first = nodes[1], last = nodes[nodes.length - 1];
        int[] wide = new int[random.nextInt(30)];
        if (random.nextBoolean()) nodes = null;
        shared = random.nextBoolean() ? wide : null;
    }

    static int[] shared;
}
