import java.util.*;

/** Every kind of card, with long names, wide values, and text that looks like markup: </script><b>bold</b>. */
public class Assorted {
    record Pair(String name, Pair 下一个) {}

    static final List<Integer> SQUARES = new ArrayList<>(List.of(1, 4, 9, 16));
    static Pair latest;

    public static void main(String[] args) {
        String markup = "</script><b>bold</b>";
        latest = new Pair("你好，世界\0\ud800", new Pair(markup, null));
        long aVeryLongVariableNameIndeed = Long.MIN_VALUE;
        float tenth = 0.1f;
        char letter = 'x';
        int[][] grid = {{1, 2, 3}, {4, 5, 6}};
        byte[] large = new byte[1 << 20];
        Map<String, Pair> byName = new TreeMap<>(Map.of("latest", latest));
        System.out.println(markup);
        throw new IllegalStateException(markup);
    }
}
