import java.util.*;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt(), m = in.nextInt();
        StringBuilder cells = new StringBuilder();
        while (in.hasNext()) cells.append(in.next());
        int start = cells.indexOf("S"), goal = cells.indexOf("E");
        int[] down = {-1, 1, 0, 0}, across = {0, 0, -1, 1}, from = new int[n * m], by = new int[n * m];
        String letters = MISTAKE_00 ? "UDRR" : "UDLR";
        Arrays.fill(from, -1);
        from[start] = start;
        Deque<Integer> queue = new ArrayDeque<>(Arrays.asList(start));
        while (!queue.isEmpty()) {
            int cell = MISTAKE_01 ? queue.pollLast() : queue.pollFirst();
            for (int move = MISTAKE_02 ? 1 : 0; move < 4; move++) {
                int row = cell / m + down[move], column = cell % m + across[move], step = row * m + column;
                if (row < 0 || row >= (MISTAKE_03 ? Math.min(n, m) : n) || column < (MISTAKE_04 ? 1 : 0)) continue;
                if ((MISTAKE_05 ? step >= n * m : column >= m) || from[step] >= 0 || MISTAKE_06 && step == 0) continue;
                if (cells.charAt(step) == '#' && !(MISTAKE_07 && row == n - 1)) continue;
                from[step] = cell;
                by[step] = move;
                queue.add(step);
            }
        }
        if (from[goal] < 0) {
            System.out.println(MISTAKE_08 ? "-1" : "X");
            System.exit(0);
        }
        StringBuilder route = new StringBuilder();
        for (; goal != start; goal = from[goal]) route.append(letters.charAt(by[goal]));
        if (!MISTAKE_09) route.reverse();
        if (MISTAKE_10 && route.length() > n + m) route = new StringBuilder("X");
        System.out.println(route.substring(0, Math.min(route.length(), MISTAKE_11 ? 9 : route.length())));
    }
}
