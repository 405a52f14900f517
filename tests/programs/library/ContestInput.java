import java.io.*;
import java.util.*;

/** A contest entry: hand-made input parsing, a big stack, a Fenwick tree and buffered output. */
public class ContestInput implements Runnable {
    static final DataInputStream in = new DataInputStream(new FileInputStream(FileDescriptor.in));
    static final PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out))));

    static int nextInt() throws IOException {
        int value = 0, c = in.read();
        while (c <= ' ') c = in.read();
        for (; c > ' '; c = in.read()) value = value * 10 + c - '0';
        return value;
    }

    static int depth(int n) {
        return n == 0 ? 0 : 1 + depth(n - 1);
    }

    public void run() {
        try {
            int n = nextInt();
            long[] tree = new long[101];
            long inversions = 0;
            for (int i = 0; i < n; i++) {
                int value = nextInt();
                inversions += i;
                for (int j = value; j > 0; j -= j & -j) inversions -= tree[j];
                for (int j = value; j <= 100; j += j & -j) tree[j]++;
            }
            out.println(inversions + " " + depth(15_000) + " " + System.in.available());
            StreamTokenizer tokens = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));
            while (tokens.nextToken() != StreamTokenizer.TT_EOF) out.println(tokens);
            out.println(Collections.list(new StringTokenizer("a,b;;c", ",;", true)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.close();
    }

    public static void main(String[] args) {
        new Thread(null, new ContestInput(), "solver", 1 << 26).start();
    }
}
