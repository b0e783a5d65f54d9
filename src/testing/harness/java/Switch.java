package proofmark_harness;

import java.io.File;
import java.util.Set;

/** What the mutated classes call, to learn which mutant is on and to record coverage. */
public final class Switch {
  /** The switches of the running trial. Null in any copy of this class but the worker's. */
  static volatile Switch current;

  /** How often each switch was passed. Threads may lose a count, but never make it zero. */
  private final long[] passes;
  private final int mutant;
  private final long stepLimit;
  long steps;
  volatile boolean hasFired;
  volatile boolean hasHung;

  Switch(int lastId, int mutant, long stepLimit) {
    this.passes = new long[lastId + 1];
    this.mutant = mutant;
    this.stepLimit = stepLimit;
  }

  public static boolean on(int id) {
    Switch switches = current;
    if (switches != null) return switches.pass(id);
    // A child process runs this code, and no mutant would be on there.
    new File(System.getenv("PROOFMARK_RAN_ELSEWHERE")).mkdir();
    return false;
  }

  private boolean pass(int id) {
    passes[id]++;
    if (id != mutant) return false;
    hasFired = true;
    if (steps++ < stepLimit) return true;
    hasHung = true;
    throw new Error("This mutant does not end.");
  }

  /** Adds the switches that were passed since the last call. With no mutant on, they all count as steps. */
  void drainInto(Set<Integer> reached) {
    for (int id = 1; id < passes.length; id++) {
      if (passes[id] == 0) continue;
      reached.add(id);
      if (mutant == 0) steps += passes[id];
      passes[id] = 0;
    }
  }
}
