import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What the JUnit harnesses share: their arguments, and the report that they write. */
final class MinosReport {
    private static final int LONGEST_FIELD = 8000;
    private static final int MOST_FRAMES = 20;

    final boolean isListing;
    final boolean runDisabled;
    /** The cases that are still to be reported. */
    final Set<String> waiting;
    private final String[] classNames;
    private final FileOutputStream file;
    private long started;

    MinosReport(String[] arguments) throws IOException {
        isListing = arguments[0].equals("list");
        file = new FileOutputStream(arguments[1], true);
        runDisabled = arguments[2].equals("1");
        classNames = arguments[3].split("\n");
        waiting = new LinkedHashSet<>(Arrays.asList(arguments).subList(4, arguments.length));
        write("ready");
    }

    /** The suite's classes that hold a wanted case, not yet initialised. */
    List<Class<?>> classes() {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : classNames) {
            boolean isWanted = isListing;
            for (String wanted : waiting) {
                isWanted |= wanted.startsWith(name + ".") || wanted.startsWith(name + "$");
            }
            try {
                if (isWanted) {
                    classes.add(Class.forName(name, false, MinosReport.class.getClassLoader()));
                }
            } catch (ClassNotFoundException e) {
                // The file holds no class of its own name, so it holds no test.
            }
        }
        return classes;
    }

    /** Lists a case with its class, and with those that it may be inherited from. */
    void list(String name, Class<?> owner) {
        List<String> fields = new ArrayList<>(Arrays.asList("case", name));
        for (Class<?> home = owner; home != null; home = home.getSuperclass()) {
            String method = name.substring(owner.getName().length() + 1).split("\\[")[0];
            boolean declares = Arrays.stream(home.getDeclaredMethods()).anyMatch(it -> it.getName().equals(method));
            if (home == owner || declares) {
                fields.add(home.getName().split("\\$")[0]);
            }
        }
        write(fields.toArray(new String[0]));
    }

    void start(String name) {
        started = System.nanoTime();
        write("start", name);
    }

    void finish(String name, boolean wasSkipped, Throwable failure) {
        waiting.remove(name);
        String milliseconds = String.valueOf((System.nanoTime() - started) / 1000000);
        if (failure == null) {
            write(wasSkipped ? "skip" : "pass", name, milliseconds);
            return;
        }
        String message = failure instanceof AssertionError ? String.valueOf(failure.getMessage()) : failure.toString();
        write(failure instanceof AssertionError ? "fail" : "error", name, milliseconds, "", message.trim() + frames(failure));
    }

    /** Reports the cases of a class that a failed or skipped fixture kept from starting. */
    void abandon(String className, boolean wasSkipped, Throwable failure) {
        for (String name : new ArrayList<>(waiting)) {
            if (name.startsWith(className + ".") || name.startsWith(className + "$")) {
                start(name);
                finish(name, wasSkipped, failure);
            }
        }
    }

    private static String frames(Throwable failure) {
        StringBuilder lines = new StringBuilder();
        int shown = 0;
        for (StackTraceElement frame : failure.getStackTrace()) {
            if (!frame.getClassName().matches("(java|jdk|sun|junit|org\\.(junit|assertj|hamcrest))\\..*|Minos.*") && shown++ < MOST_FRAMES) {
                lines.append("\n    at ").append(frame);
            }
        }
        Throwable cause = failure.getCause();
        return cause == null ? lines.toString() : lines + "\nCaused by: " + cause;
    }

    synchronized void write(String... fields) {
        List<String> escaped = new ArrayList<>();
        for (String field : fields) {
            String kept = field.substring(0, Math.min(field.length(), LONGEST_FIELD));
            escaped.add(kept.replace("\\", "\\\\").replace("\n", "\\n").replace("\t", "\\t"));
        }
        try {
            file.write((String.join("\t", escaped) + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A thread that the code under test left running must not hold the run up. */
    static void end() {
        System.out.flush();
        Runtime.getRuntime().halt(0);
    }
}
