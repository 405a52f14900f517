/** Dynamic programming over strings and a two-dimensional table. Size is the number of pairs. */
public class EditDistance {
    static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                } else {
                    int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                    cost[i][j] = Math.min(replace, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
                }
            }
        }
        return cost[a.length()][b.length()];
    }

    public static void main(String[] args) {
        int size = args.length > 0 ? Integer.parseInt(args[0]) : 300;
        long total = 0;
        for (int pair = 0; pair < size; pair++) {
            total += distance(("kitten" + pair).repeat(10), (pair * 7 + "sitting").repeat(8));
        }
        System.out.println(total);
    }
}
