import java.lang.reflect.Modifier;
import org.junit.Ignore;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;
import org.junit.runners.BlockJUnit4ClassRunner;
import org.junit.runners.model.FrameworkMethod;
import org.junit.runners.model.TestClass;

/** Lists or runs the cases of a JUnit 4 suite. */
public final class MinosJUnit4 extends RunListener {
    private final MinosReport report;
    private Throwable failure;
    private boolean wasSkipped;

    private MinosJUnit4(MinosReport report) {
        this.report = report;
    }

    public static void main(String[] arguments) throws Exception {
        MinosReport report = new MinosReport(arguments);
        for (Class<?> owner : report.classes()) {
            Runner runner = runnerFor(owner, report.runDisabled);
            if (runner != null) {
                report.write("load", owner.getName() + ".");
                new MinosJUnit4(report).visit(owner, runner);
            }
        }
        MinosReport.end();
    }

    private static Runner runnerFor(Class<?> owner, boolean runDisabled) throws Exception {
        boolean isSpecial = owner.isAnnotationPresent(RunWith.class) || junit.framework.TestCase.class.isAssignableFrom(owner);
        if (Modifier.isAbstract(owner.getModifiers())) {
            return null;
        } else if (isSpecial) {
            return Request.aClass(owner).getRunner();
        } else if (!hasTests(owner) || !runDisabled && owner.isAnnotationPresent(Ignore.class)) {
            return null;
        }
        return new BlockJUnit4ClassRunner(owner) {
            @Override
            protected boolean isIgnored(FrameworkMethod method) {
                return !runDisabled && super.isIgnored(method);
            }
        };
    }

    private static boolean hasTests(Class<?> owner) {
        return owner.getConstructors().length <= 1 && !new TestClass(owner).getAnnotatedMethods(Test.class).isEmpty();
    }

    private static String nameOf(Description test) {
        return test.getClassName() + "." + test.getMethodName();
    }

    private void visit(Class<?> owner, Runner runner) throws Exception {
        if (report.isListing) {
            list(runner.getDescription());
            return;
        }
        new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                return !test.isTest() || report.waiting.contains(nameOf(test));
            }

            @Override
            public String describe() {
                return "the wanted cases";
            }
        }.apply(runner);
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(this);
        runner.run(notifier);
        if (failure != null || wasSkipped) {
            report.abandon(owner.getName(), wasSkipped, failure);
        }
    }

    private void list(Description test) {
        if (test.getMethodName() != null && test.getTestClass() != null) {
            report.list(nameOf(test), test.getTestClass());
        }
        test.getChildren().forEach(this::list);
    }

    @Override
    public void testStarted(Description test) {
        failure = null;
        wasSkipped = false;
        report.start(nameOf(test));
    }

    @Override
    public void testFailure(Failure failed) {
        failure = failure == null ? failed.getException() : failure;
    }

    @Override
    public void testAssumptionFailure(Failure failed) {
        wasSkipped = true;
    }

    @Override
    public void testIgnored(Description test) {
        report.start(nameOf(test));
        report.finish(nameOf(test), true, null);
    }

    @Override
    public void testFinished(Description test) {
        report.finish(nameOf(test), wasSkipped, failure);
    }
}
