// As a first lesson teaches it: a cell is marked when it leaves the queue.
import java.awt.Point;
import java.util.*;

public class Solution {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt(), m = in.nextInt();
        char[][] grid = new char[n][];
        Point start = null;
        for (int r = 0; r < n; r++) {
            String row = in.next();
            grid[r] = row.toCharArray();
            if (row.contains("S")) start = new Point(r, row.indexOf('S'));
        }

        int[][] moves = {{-1, 0}, {0, 1}, {1, 0}, {0, -1}};
        boolean[][] visited = new boolean[n][m];
        Queue<Point> queue = new LinkedList<>();
        queue.add(start);
        while (!queue.isEmpty()) {
            Point cell = queue.remove();
            if (visited[cell.x][cell.y]) continue;
            visited[cell.x][cell.y] = true;
            if (grid[cell.x][cell.y] == 'E') {
                System.out.print("YES");
                return;
            }
            for (int[] move : moves) {
                Point next = new Point(cell.x + move[0], cell.y + move[1]);
                if (next.x < 0 || next.x >= n || next.y < 0 || next.y >= m) continue;
                if (grid[next.x][next.y] == '#' || visited[next.x][next.y]) continue;
                queue.add(next);
            }
        }
        System.out.print("NO");
    }
}
