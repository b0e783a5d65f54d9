/** One small, deliberate break in a changed line. */
export interface Mutant {
  /** Unique within a run, from 1. */
  id: number;
  file: string;
  /** The changed line that it is reported on. */
  line: number;
  /** The offsets, in the file's decoded text, of what it replaces. Two sites either nest or do not overlap. */
  start: number;
  end: number;
  /**
   * What the site is. A whole expression or statement can be switched at run time, where `replacement` is a
   * whole one too. Anything else can only be tried by editing the file.
   */
  site: "expression" | "statement" | "other";
  original: string;
  replacement: string;
  /** The kind of break: "shift-boundary". */
  operator: string;
  /** The test that is missing if it survives, as a sentence. */
  missingTest: string;
  /** For a mutant that keeps a branch from running, the offset where that branch ends. */
  branchEnd?: number;
  /** It may well be equivalent, so its survival counts only with a call that tells it from the real code. */
  needsWitness?: true;
  /** The code that it breaks stood in the lines that the change replaced. */
  isInherited?: true;
}

/** What became of a mutant. */
export type MutantResult =
  /** A test failed, or the run hung or ran out of memory. `by` is the test's file, where known. */
  | { kind: "killed"; how: "failure" | "hang" | "memory"; by?: string }
  /** Tests ran the broken code, and all passed. */
  | { kind: "survived" }
  /** No test runs the code. */
  | { kind: "uncovered" }
  /** No run compiles the code, as when it is behind a feature or a build tag. The tests are not to blame. */
  | { kind: "not-built" }
  /** It does not compile, so it says nothing about the tests. */
  | { kind: "invalid" };

/** How often in a row a test must fail with a mutant to kill it. An unsteady one has both failed and passed on the same code. */
export const FAILURES_TO_KILL = { steady: 2, unsteady: 6 };

/** How often tests that failed unmutated in a shared worker must then pass in a process of their own. */
export const CONTROLS_AFTER_FAILURE = 3;

/** The mutants that compiled and were decided. `total` is the sum of the others. */
export interface MutantCounts {
  total: number;
  killed: number;
  survived: number;
  uncovered: number;
}

export function applyMutant(text: string, { start, end, replacement }: Omit<Mutant, "id">): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

export function isAlive(result: MutantResult | undefined): boolean {
  return result?.kind === "survived" || result?.kind === "uncovered" || result?.kind === "not-built";
}
