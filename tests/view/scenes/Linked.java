/** Reverses a linked list in place. */
public class Linked {
    static class Node {
        int value;
        Node next;

        Node(int value, Node next) {
            this.value = value;
            this.next = next;
        }
    }

    static Node reverse(Node node) {
        Node done = null;
        while (node != null) {
            Node rest = node.next;
            node.next = done;
            done = node;
            node = rest;
        }
        return done;
    }

    public static void main(String[] args) {
        Node list = null;
        for (int i = 5; i > 0; i--) list = new Node(10 * i, list);
        System.out.println(reverse(list).value);
    }
}
