package minos;

import java.io.*;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.*;

/**
 * Runs a program on input after input in one JVM, for a search. Its classes are loaded anew each time, so that
 * their static fields start afresh. The arguments are its class path and its main class; `judge/warm.rs` has
 * the protocol.
 */
public final class Repeat {
    private static final int LONGEST_OUTPUT = 1 << 20;
    private static final Map<String, byte[]> CLASSES = new HashMap<>();
    private static URLClassLoader files;
    private static RandomAccessFile source, sink;
    private static int status;
    /** How much had been written when the program called `exit`, or -1. */
    private static long written;

    /** The program's classes use these three in place of those of `FileDescriptor` and `System`. */
    public static FileDescriptor in, out;

    public static synchronized void exit(int code) throws IOException {
        if (written < 0) {
            status = code & 255;
            written = sink.length();
        }
        throw new Error("exit");
    }

    private Repeat() {}

    public static void main(String[] arguments) throws Exception {
        List<URL> places = new ArrayList<>();
        for (String place : arguments[0].split(":")) places.add(new File(place).toURI().toURL());
        files = new URLClassLoader(places.toArray(new URL[0]), null);
        DataInputStream requests = new DataInputStream(System.in);
        OutputStream replies = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out));
        source = new RandomAccessFile("minos.in", "rw");
        sink = new RandomAccessFile("minos.out", "rw");
        System.setErr(new PrintStream(new FileOutputStream("/dev/null")));
        replies.write("ready\n".getBytes(StandardCharsets.UTF_8));
        while (true) {
            replies.flush();
            int size = 0;
            for (int digit = requests.readByte(); digit != '\n'; digit = requests.readByte()) size = size * 10 + digit - '0';
            byte[] input = new byte[size];
            requests.readFully(input);
            source.seek(0);
            source.write(input);
            source.setLength(size);
            sink.setLength(0);
            run(arguments[1]);
            if (written > LONGEST_OUTPUT) Runtime.getRuntime().halt(0);
            byte[] output = new byte[(int) written];
            sink.readFully(output);
            replies.write((status + " " + written + "\n").getBytes(StandardCharsets.UTF_8));
            replies.write(output);
        }
    }

    private static void run(String mainClass) throws Exception {
        status = 0;
        written = -1;
        try (FileInputStream input = new FileInputStream("minos.in");
                FileOutputStream output = new FileOutputStream("minos.out", true)) {
            in = input.getFD();
            out = output.getFD();
            System.setIn(new BufferedInputStream(input));
            System.setOut(new PrintStream(new BufferedOutputStream(output, 128), true));
            Locale locale = Locale.getDefault();
            Method main = Class.forName(mainClass, false, new Loader()).getMethod("main", String[].class);
            main.setAccessible(true);
            try {
                main.invoke(null, (Object) new String[0]);
            } catch (InvocationTargetException | ExceptionInInitializerError thrown) {
                if (written < 0) status = 1;
            }
            for (Thread other = worker(); other != null; other = worker()) other.join();
            Locale.setDefault(locale);
        }
        if (written < 0) written = sink.length();
    }

    /** A thread that would keep a JVM from ending. */
    private static Thread worker() {
        Thread[] threads = new Thread[Thread.activeCount() + 8];
        for (int at = Thread.enumerate(threads) - 1; at >= 0; at--) {
            if (threads[at] != Thread.currentThread() && !threads[at].isDaemon()) return threads[at];
        }
        return null;
    }

    private static final class Loader extends ClassLoader {
        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            synchronized (CLASSES) {
                try {
                    if (!CLASSES.containsKey(name)) CLASSES.put(name, redirect(read(name)));
                } catch (IOException unreadable) {
                    throw new ClassNotFoundException(name, unreadable);
                }
                byte[] bytes = CLASSES.get(name);
                return defineClass(name, bytes, 0, bytes.length);
            }
        }

        @Override
        protected URL findResource(String name) {
            return files.findResource(name);
        }
    }

    private static byte[] read(String name) throws IOException {
        try (InputStream file = files.getResourceAsStream(name.replace('.', '/') + ".class")) {
            if (file == null) throw new FileNotFoundException(name);
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] block = new byte[8192];
            for (int count = file.read(block); count > 0; count = file.read(block)) bytes.write(block, 0, count);
            return bytes.toByteArray();
        }
    }

    /** Adds this class to a class file's constant pool, and points the references to the three members at it. */
    private static byte[] redirect(byte[] bytes) throws IOException {
        ByteBuffer file = ByteBuffer.wrap(bytes);
        int count = file.getChar(8), end = 10;
        int[] at = new int[count];
        for (int index = 1; index < count; index++) {
            at[index] = end;
            switch (bytes[end]) {
                case 1: end += 3 + file.getChar(end + 1); break;
                case 5: case 6: end += 9; index++; break;
                case 7: case 8: case 16: case 19: case 20: end += 3; break;
                case 15: end += 4; break;
                default: end += 5;
            }
        }
        List<String> members = Arrays.asList("java/lang/System.exit", "java/io/FileDescriptor.in", "java/io/FileDescriptor.out");
        for (int entry : at) {
            boolean isMember = entry > 0 && (bytes[entry] == 9 || bytes[entry] == 10);
            if (isMember && members.contains(name(file, at, entry + 1) + "." + name(file, at, entry + 3))) {
                file.putChar(entry + 1, (char) (count + 1));
            }
        }
        file.putChar(8, (char) (count + 2));
        ByteArrayOutputStream changed = new ByteArrayOutputStream();
        DataOutputStream writer = new DataOutputStream(changed);
        writer.write(bytes, 0, end);
        writer.writeByte(1);
        writer.writeUTF("minos/Repeat");
        writer.writeByte(7);
        writer.writeChar(count);
        writer.write(bytes, end, bytes.length - end);
        return changed.toByteArray();
    }

    /** The name in the entry whose index stands at `reference`. */
    private static String name(ByteBuffer file, int[] at, int reference) {
        int text = at[file.getChar(at[file.getChar(reference)] + 1)];
        return new String(file.array(), text + 3, file.getChar(text + 1), StandardCharsets.UTF_8);
    }
}
