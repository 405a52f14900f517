import java.util.*;

/** Records, a priority queue and nested collections: Dijkstra's algorithm. Size is the number of searches. */
public class ShortestPaths {
    record Edge(int to, int length) {}

    record Visit(int node, long distance) {}

    public static void main(String[] args) {
        int size = args.length > 0 ? Integer.parseInt(args[0]) : 100;
        Random dice = new Random(7);
        List<List<Edge>> graph = new ArrayList<>();
        for (int node = 0; node < 1000; node++) {
            List<Edge> edges = new ArrayList<>();
            for (int i = 0; i < 5; i++) edges.add(new Edge(dice.nextInt(1000), 1 + dice.nextInt(99)));
            graph.add(edges);
        }
        long total = 0;
        for (int start = 0; start < size; start++) {
            Map<Integer, Long> settled = new HashMap<>();
            Queue<Visit> frontier = new PriorityQueue<>(Comparator.comparingLong(Visit::distance));
            frontier.add(new Visit(start % 1000, 0));
            while (!frontier.isEmpty()) {
                Visit visit = frontier.remove();
                if (settled.putIfAbsent(visit.node(), visit.distance()) != null) continue;
                total += visit.distance();
                for (Edge edge : graph.get(visit.node())) {
                    if (!settled.containsKey(edge.to())) frontier.add(new Visit(edge.to(), visit.distance() + edge.length()));
                }
            }
        }
        System.out.println(total);
    }
}
