package proofmark_harness;

import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestExecutionResult.Status;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** JUnit 5 and later. */
final class JUnitPlatform implements Framework {
  @Override
  public void run(Class<?> testClass, Trial trial) {
    PostDiscoveryFilter wanted = test -> FilterResult.includedIf(trial.wants(methodOf(TestIdentifier.from(test))));
    LauncherDiscoveryRequest request = LauncherDiscoveryRequestBuilder.request()
        .selectors(DiscoverySelectors.selectClass(testClass))
        .filters(wanted)
        // Otherwise nothing would tell which test passed a switch.
        .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
        .build();
    LauncherFactory.create().execute(request, new TestExecutionListener() {
      @Override
      public void executionStarted(TestIdentifier test) {
        if (test.isTest()) trial.started(methodOf(test));
      }

      @Override
      public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (result.getStatus() == Status.FAILED) trial.failed(result.getThrowable().orElse(null));
        if (test.isTest()) trial.finished(result.getStatus() == Status.ABORTED);
      }
    });
  }

  private static String methodOf(TestIdentifier test) {
    TestSource source = test.getSource().orElse(null);
    return source instanceof MethodSource ? ((MethodSource) source).getMethodName() : test.getLegacyReportingName();
  }
}
