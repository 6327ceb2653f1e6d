import java.util.Optional;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Lists or runs the cases of a JUnit 5 suite. A method is one case, however often it is invoked. */
public final class MinosJUnit5 implements TestExecutionListener {
    private final MinosReport report;
    /** The method that is running, if any. */
    private TestIdentifier current;
    private Throwable failure;
    private boolean wasSkipped;

    private MinosJUnit5(MinosReport report) {
        this.report = report;
    }

    public static void main(String[] arguments) throws Exception {
        MinosReport report = new MinosReport(arguments);
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        report.classes().forEach(owner -> request.selectors(DiscoverySelectors.selectClass(owner)));
        request.configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        if (report.runDisabled) {
            request.configurationParameter("junit.jupiter.conditions.deactivate", "org.junit.*.DisabledCondition");
        }
        if (report.isListing) {
            TestPlan plan = LauncherFactory.create().discover(request.build());
            plan.getRoots().forEach(root -> list(report, plan, root));
        } else {
            request.filters((PostDiscoveryFilter) test -> {
                String name = nameOf(test.getSource());
                return FilterResult.includedIf(name == null || report.waiting.contains(name));
            });
            LauncherFactory.create().execute(request.build(), new MinosJUnit5(report));
        }
        MinosReport.end();
    }

    private static void list(MinosReport report, TestPlan plan, TestIdentifier test) {
        String name = nameOf(test.getSource());
        if (name != null) {
            report.list(name, ((MethodSource) test.getSource().get()).getJavaClass());
        }
        plan.getChildren(test).forEach(child -> list(report, plan, child));
    }

    private static String nameOf(Optional<TestSource> source) {
        if (!(source.orElse(null) instanceof MethodSource)) {
            return null;
        }
        MethodSource method = (MethodSource) source.get();
        return method.getClassName() + "." + method.getMethodName();
    }

    private static String classOf(TestIdentifier test) {
        TestSource source = test.getSource().orElse(null);
        return source instanceof ClassSource ? ((ClassSource) source).getClassName() : null;
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (current == null && nameOf(test.getSource()) != null) {
            current = test;
            failure = null;
            wasSkipped = false;
            report.start(nameOf(test.getSource()));
        } else if (current == null && classOf(test) != null) {
            report.write("load", classOf(test) + ".");
        }
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        if (current == null && nameOf(test.getSource()) != null) {
            report.start(nameOf(test.getSource()));
            report.finish(nameOf(test.getSource()), true, null);
        } else if (current == null && classOf(test) != null) {
            report.abandon(classOf(test), true, null);
        }
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        boolean wasAborted = result.getStatus() == TestExecutionResult.Status.ABORTED;
        Throwable thrown = wasAborted ? null : result.getThrowable().orElse(null);
        if (current == null) {
            if (classOf(test) != null && (wasAborted || thrown != null)) {
                report.abandon(classOf(test), wasAborted, thrown);
            }
            return;
        }
        wasSkipped |= wasAborted;
        failure = failure == null ? thrown : failure;
        if (test.equals(current)) {
            current = null;
            report.finish(nameOf(test.getSource()), wasSkipped, failure);
        }
    }
}
