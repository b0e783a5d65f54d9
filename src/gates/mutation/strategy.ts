import type { Change } from "../../core/change.ts";
import type { Mutant, MutantResult } from "../../core/mutation/mutant.ts";
import type { Suite, SuiteRun } from "../../testing/suites/suite.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { GateContext } from "../gate.ts";

/** Mutants to try against one suite. */
export interface MutantBatch {
  change: Change;
  context: GateContext;
  suite: Suite;
  /** Holds the head, and may be edited freely. */
  workspace: Workspace;
  /** Each line's mutants, in the order to try them. */
  lines: readonly (readonly Mutant[])[];
  /** Otherwise a line is done once one of its mutants lives. */
  exhaustive: boolean;
  /** The head's text of each file that has mutants. */
  texts: ReadonlyMap<string, string>;
  /** The `tests` gate's run of this suite on the head, if there was one. */
  baseline?: SuiteRun;
  /** How many unmutated runs of the covering tests must agree: 3 under `strict`, else 1. */
  controlRuns: number;
  /** A failure is a kill only if it happens twice, since a test may fail by chance. */
  repeatsKills: boolean;
  /** When to stop and return what is decided, by `performance.now()`. */
  deadline: number;
}

export interface BatchResult {
  /** Only what is certain, by mutant id. The general path tries the rest. */
  results: Map<number, MutantResult>;
  /** For undecided mutants, the only test files that reach them, where that is known. */
  coveredBy?: Map<number, string[]>;
  /** Why some or all were left undecided: "test/a.js fails when run twice in one process". */
  fallbackReasons: string[];
}

/**
 * Tries many mutants in few processes, by compiling them all in and switching them at run time. It must be as
 * right as editing the file and running the suite, so it leaves undecided whatever it cannot be sure of: a red or
 * unstable control, state that leaks between runs, or code that the tests may have loaded from somewhere else.
 */
export interface WorkerStrategy {
  /** The test runner's name. */
  runner: string;
  /** Installed JavaScript packages stay loaded from one run to the next, with their state. */
  keepsPackages?: boolean;
  run(job: MutantBatch): Promise<BatchResult>;
}
