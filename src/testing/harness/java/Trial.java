package proofmark_harness;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** One run of some tests. A test is named "shop.CartTest#adds", with all its sets of parameters as one. */
final class Trial {
  private static final String NO_TEST = "";

  private final Set<String> tests;
  private final Switch switches;
  /** The switches that each test passed, if it ran to its end. */
  private final Map<String, Set<Integer>> reached = new LinkedHashMap<>();
  private String runningClass;
  private String runningTest = NO_TEST;
  private String end = "passed";
  private String failedTest = NO_TEST;

  Trial(List<String> tests, Switch switches) {
    this.tests = new LinkedHashSet<>(tests);
    this.switches = switches;
  }

  Set<String> classes() {
    return tests.stream().map(test -> test.split("#")[0]).collect(Collectors.toCollection(LinkedHashSet::new));
  }

  void run(String className, ClassLoader loader, Framework framework) throws ClassNotFoundException {
    runningClass = className;
    framework.run(Class.forName(className, false, loader), this);
  }

  boolean wants(String method) {
    return tests.contains(nameOf(method));
  }

  synchronized void started(String method) {
    credit(NO_TEST);
    runningTest = nameOf(method);
  }

  synchronized void finished(boolean wasSkipped) {
    credit(wasSkipped ? NO_TEST : runningTest);
    runningTest = NO_TEST;
  }

  void failed(Throwable cause) {
    endAs(switches.hasHung ? "hang" : cause instanceof OutOfMemoryError ? "memory" : "failure");
  }

  /** The first failure is the one that counts. */
  synchronized void endAs(String how) {
    if (!isPassing()) return;
    end = how;
    failedTest = runningTest;
  }

  synchronized boolean isPassing() {
    return end.equals("passed");
  }

  /** A line on how it ended, and then one for each test with the switches that it passed. */
  synchronized List<String> report(boolean isSpent) {
    if (switches.hasHung) endAs("hang");
    credit(NO_TEST);
    List<String> lines = new ArrayList<>();
    lines.add(end + "\t" + failedTest + "\t" + switches.hasFired + "\t" + switches.steps + "\t" + isSpent);
    reached.forEach((test, ids) -> lines.add(ids.stream().map(id -> "\t" + id).collect(Collectors.joining("", test, ""))));
    return lines;
  }

  private void credit(String test) {
    switches.drainInto(reached.computeIfAbsent(test, name -> new TreeSet<>()));
  }

  private String nameOf(String method) {
    return runningClass + "#" + method.split("[(\\[{]", 2)[0].trim();
  }
}
