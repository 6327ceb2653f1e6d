// Uses what students' programs use, so that those classes go into the class-data archives.

import java.io.*;
import java.math.BigInteger;
import java.util.*;
import java.util.stream.*;

public class Warm {
    enum Side { LEFT, RIGHT }

    static class Cell implements Comparable<Cell> {
        final int row;

        Cell(int row) {
            this.row = row;
        }

        @Override
        public int compareTo(Cell other) {
            return Integer.compare(row, other.row);
        }
    }

    static InputStream input() {
        return new ByteArrayInputStream("1 2 3.5 word\nline\n".getBytes());
    }

    static void read() throws IOException {
        try (Scanner scanner = new Scanner(input())) {
            System.out.println(scanner.nextInt() + scanner.nextLong() + scanner.nextDouble() + scanner.next());
            System.out.println(scanner.hasNext() ? scanner.nextLine().trim() : "");
        }
        BufferedReader reader = new BufferedReader(new InputStreamReader(input()));
        System.out.println(Integer.parseInt(new StringTokenizer(reader.readLine()).nextToken()));
        System.out.println(Arrays.toString(reader.readLine().split("\\s+")));
        new StreamTokenizer(new InputStreamReader(new DataInputStream(input()))).nextToken();
    }

    static void collect(List<Integer> numbers) {
        Queue<Cell> cells = new PriorityQueue<>(Comparator.comparingInt(cell -> cell.row));
        Map<Integer, int[]> sorted = new TreeMap<>((a, b) -> b - a);
        Map<String, Integer> counts = new LinkedHashMap<>();
        for (int number : new ArrayDeque<>(new LinkedList<>(new TreeSet<>(new HashSet<>(numbers))))) {
            cells.add(new Cell(number));
            sorted.computeIfAbsent(number, key -> new int[] {key});
            counts.merge("key " + number, 1, Integer::sum);
        }
        Collections.sort(numbers, Collections.reverseOrder());
        new Stack<BitSet>().push(new BitSet());
        System.out.println(numbers.stream().map(String::valueOf).collect(Collectors.joining(" ")));
    }

    public static void main(String[] arguments) throws IOException {
        read();
        int[] numbers = Arrays.stream("3 1 2".split(" ")).mapToInt(Integer::parseInt).toArray();
        Arrays.sort(numbers);
        collect(new ArrayList<>(Arrays.asList(3, 1, 2)));
        PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
        switch (Side.values()[numbers[0]]) {
            case LEFT: break;
            default: out.printf("%d %.3f %s%n", 1L, Math.sqrt(2), BigInteger.TEN.pow(30));
        }
        out.println(new StringBuilder("ab").reverse().append(new java.awt.Point(1, 2).hashCode()));
        out.close();
    }
}
