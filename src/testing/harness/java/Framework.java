package proofmark_harness;

/** Runs the tests of a class that a trial wants, and tells it how each goes. */
interface Framework {
  void run(Class<?> testClass, Trial trial);
}
