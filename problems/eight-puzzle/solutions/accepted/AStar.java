// A* with the Manhattan distance, after a parity test. It prefers the longer route on a tie.
import java.util.HashSet;
import java.util.PriorityQueue;
import java.util.Scanner;
import java.util.Set;

public class AStar {
    static final int[] DR = {0, -1, 0, 1};
    static final int[] DC = {-1, 0, 1, 0};

    static class Node implements Comparable<Node> {
        final String board, route;
        final int estimate;

        Node(String board, String route) {
            this.board = board;
            this.route = route;
            this.estimate = route.length() + manhattan(board);
        }

        public int compareTo(Node other) {
            if (estimate != other.estimate) return estimate - other.estimate;
            return other.route.length() - route.length();
        }
    }

    static int manhattan(String board) {
        int steps = 0;
        for (int i = 0; i < 9; i++) {
            int home = board.charAt(i) - '1';
            if (home >= 0) steps += Math.abs(i / 3 - home / 3) + Math.abs(i % 3 - home % 3);
        }
        return steps;
    }

    static boolean solvable(String board) {
        String tiles = board.replace("0", "");
        int inversions = 0;
        for (int i = 0; i < 8; i++) {
            for (int j = 0; j < i; j++) {
                if (tiles.charAt(j) > tiles.charAt(i)) inversions++;
            }
        }
        return inversions % 2 == 0;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        String start = "";
        for (int i = 0; i < 9; i++) start = start.concat(in.next());

        Set<String> closed = new HashSet<>();
        PriorityQueue<Node> open = new PriorityQueue<>();
        if (solvable(start)) open.add(new Node(start, ""));
        while (!open.isEmpty()) {
            Node node = open.poll();
            if (node.board.equals("123456780")) {
                System.out.println(node.route.length());
                System.out.println(node.route);
                return;
            }
            if (!closed.add(node.board)) continue;
            int blank = node.board.indexOf('0');
            for (int d = 0; d < 4; d++) {
                int r = blank / 3 + DR[d], c = blank % 3 + DC[d];
                if (r < 0 || r >= 3 || c < 0 || c >= 3) continue;
                char[] tiles = node.board.toCharArray();
                tiles[blank] = tiles[r * 3 + c];
                tiles[r * 3 + c] = '0';
                open.add(new Node(new String(tiles), node.route.concat("LURD".substring(d, d + 1))));
            }
        }
        System.out.println("impossible");
    }
}
