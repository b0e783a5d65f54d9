package proofmark_harness;

import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

final class JUnit4 implements Framework {
  @Override
  public void run(Class<?> testClass, Trial trial) {
    JUnitCore junit = new JUnitCore();
    junit.addListener(new Listener(trial));
    junit.run(Request.aClass(testClass).filterWith(new Filter() {
      @Override
      public boolean shouldRun(Description test) {
        return test.isTest() ? trial.wants(methodOf(test)) : test.getChildren().stream().anyMatch(this::shouldRun);
      }

      @Override
      public String describe() {
        return "the tests of this trial";
      }
    }));
  }

  private static String methodOf(Description test) {
    return test.getMethodName() == null ? test.getDisplayName() : test.getMethodName();
  }

  private static final class Listener extends RunListener {
    private final Trial trial;
    private boolean isSkipped;

    Listener(Trial trial) {
      this.trial = trial;
    }

    @Override
    public void testStarted(Description test) {
      isSkipped = false;
      trial.started(methodOf(test));
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
      isSkipped = true;
    }

    @Override
    public void testFailure(Failure failure) {
      trial.failed(failure.getException());
    }

    @Override
    public void testFinished(Description test) {
      trial.finished(isSkipped);
    }
  }
}
