package proofmark_harness;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/** Stands in for the JVM that Surefire forks, and runs one trial after another. */
public final class Worker {
  private final Framework framework;
  private final int lastId;
  /** Surefire would start a JVM for each test class. */
  private final boolean isolatesClasses;

  private Worker(String[] args) throws ReflectiveOperationException {
    // Only the framework that the project has is compiled.
    framework = (Framework) Class.forName("proofmark_harness." + args[1]).getDeclaredConstructor().newInstance();
    lastId = Integer.parseInt(args[2]);
    isolatesClasses = Boolean.parseBoolean(args[3]);
  }

  public static void main(String[] args) throws Exception {
    try (InputStream properties = new FileInputStream(args[4])) {
      System.getProperties().load(properties);
    }
    Mailbox.serve(args[0], new Worker(args)::answer);
  }

  /** A request is the time limit, the mutant, its limit of steps, the class path to load afresh, and the tests. */
  private List<String> answer(List<String> request) throws IOException, InterruptedException {
    Switch.current = new Switch(lastId, Integer.parseInt(request.get(1)), Long.parseLong(request.get(2)));
    Trial trial = new Trial(request.subList(4, request.size()), Switch.current);
    List<FreshLoader> loaders = new ArrayList<>();
    Runnable restore = saveGlobals();
    Thread thread = new Thread(() -> run(trial, request.get(3), loaders), "main");
    thread.start();
    thread.join(Long.parseLong(request.get(0)));
    if (thread.isAlive()) {
      trial.endAs("hang");
      return trial.report(true);
    }
    restore.run();
    for (FreshLoader loader : loaders) loader.close();
    // A thread that the tests left running would take part in the next trial.
    return trial.report(
        Thread.getAllStackTraces().keySet().stream().anyMatch(left -> loaders.contains(left.getContextClassLoader())));
  }

  private void run(Trial trial, String classPath, List<FreshLoader> loaders) {
    try {
      for (String className : trial.classes()) {
        if (loaders.isEmpty() || isolatesClasses) loaders.add(0, new FreshLoader(classPath));
        Thread.currentThread().setContextClassLoader(loaders.get(0));
        trial.run(className, loaders.get(0), framework);
        if (!trial.isPassing()) return;
      }
    } catch (Throwable error) {
      trial.failed(error);
    }
  }

  /** Gives the way to put back what tests commonly change in the JDK's own classes. */
  private static Runnable saveGlobals() {
    Properties properties = (Properties) System.getProperties().clone();
    Locale locale = Locale.getDefault();
    TimeZone zone = TimeZone.getDefault();
    InputStream in = System.in;
    PrintStream out = System.out;
    PrintStream err = System.err;
    return () -> {
      System.setProperties(properties);
      Locale.setDefault(locale);
      TimeZone.setDefault(zone);
      System.setIn(in);
      System.setOut(out);
      System.setErr(err);
    };
  }
}
