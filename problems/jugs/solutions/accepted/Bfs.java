// Breadth-first search over numbered states, trying pours first and jug 2 before jug 1.
import java.util.ArrayDeque;
import java.util.Scanner;

public class Bfs {
    static final String[] NAME = {"POUR(2,1)", "POUR(1,2)", "DROP(2)", "DROP(1)", "FILL(2)", "FILL(1)"};

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt(), m = in.nextInt(), k = in.nextInt();
        int width = m + 1, count = (n + 1) * width;
        int[] parent = new int[count], operation = new int[count];
        boolean[] seen = new boolean[count];
        ArrayDeque<Integer> queue = new ArrayDeque<>();
        seen[0] = true;
        queue.add(0);
        while (!queue.isEmpty()) {
            int state = queue.poll(), a = state / width, b = state % width;
            if (a == k || b == k) {
                ArrayDeque<String> route = new ArrayDeque<>();
                for (; state != 0; state = parent[state]) route.addFirst(NAME[operation[state]]);
                System.out.println(route.size());
                for (String name : route) System.out.println(name);
                return;
            }
            int back = Math.min(b, n - a), forth = Math.min(a, m - b);
            int[][] after = {{a + back, b - back}, {a - forth, b + forth}, {a, 0}, {0, b}, {a, m}, {n, b}};
            for (int i = 0; i < 6; i++) {
                int next = after[i][0] * width + after[i][1];
                if (seen[next]) continue;
                seen[next] = true;
                parent[next] = state;
                operation[next] = i;
                queue.add(next);
            }
        }
        System.out.println("impossible");
    }
}
