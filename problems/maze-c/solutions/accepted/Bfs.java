// Breadth-first search on numbered cells, trying left, up, right and down.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayDeque;

public class Bfs {
    static final int[] DR = {0, -1, 0, 1};
    static final int[] DC = {-1, 0, 1, 0};

    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        String[] size = in.readLine().split(" ");
        int n = Integer.parseInt(size[0]), m = Integer.parseInt(size[1]);
        StringBuilder rows = new StringBuilder();
        for (int r = 0; r < n; r++) rows.append(in.readLine());
        String grid = rows.toString();
        int start = grid.indexOf('S'), exit = grid.indexOf('E');

        boolean[] seen = new boolean[n * m];
        int[] way = new int[n * m];
        ArrayDeque<Integer> queue = new ArrayDeque<>();
        seen[start] = true;
        queue.add(start);
        while (!queue.isEmpty()) {
            int cell = queue.poll();
            for (int d = 0; d < 4; d++) {
                int r = cell / m + DR[d], c = cell % m + DC[d], next = r * m + c;
                if (r < 0 || r >= n || c < 0 || c >= m) continue;
                if (grid.charAt(next) == '#' || seen[next]) continue;
                seen[next] = true;
                way[next] = d;
                queue.add(next);
            }
        }

        if (!seen[exit]) {
            System.out.println("X");
            return;
        }
        StringBuilder route = new StringBuilder();
        for (int cell = exit; cell != start; cell -= DR[way[cell]] * m + DC[way[cell]]) {
            route.append("LURD".charAt(way[cell]));
        }
        System.out.println(route.reverse());
    }
}
