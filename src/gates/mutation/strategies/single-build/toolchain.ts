// What a compiled language supplies, so that its mutants can be tried with one build.
import type { Mutant, MutantResult } from "../../../../core/mutation/mutant.ts";
import type { MutantBatch } from "../../strategy.ts";

export interface Toolchain {
  /**
   * Builds the suite's tests in the batch's workspace, with each mutant behind a switch. Gives the reason instead, as
   * in `BatchResult.fallbackReasons`, if these programs could not stand for the suite's command.
   */
  build(batch: MutantBatch): Promise<SwitchedBuild | string>;
}

export interface SwitchedBuild extends AsyncDisposable {
  /** Every program of the suite that could reach a mutant. */
  programs: readonly TestProgram[];
  /** The mutants that were compiled in. One that no program reaches counts as uncovered. */
  switched: readonly Mutant[];
  /** By id, those that the build itself has settled: they do not compile, or lie in code that was left out. */
  settled: ReadonlyMap<number, MutantResult>;
  /** Wraps each mutant's trials, for a toolchain that first has to build some of `switched` apart. */
  aroundTrials?(
    mutant: Mutant,
    decide: () => Promise<MutantResult | undefined>,
  ): Promise<MutantResult | undefined>;
}

/** Tests that the runner would start as one process: those of a Go package, a Rust target or a Maven module. */
export interface TestProgram {
  name: string;
  /** Runs all its tests with no mutant on, and notes which switches each passes. */
  observe(timeoutMs: number): Promise<Coverage>;
  /** Runs up to the first failure, from a fresh state. It may be called again while it runs. */
  run(trial: SwitchedTrial, timeoutMs: number): Promise<TrialEnd>;
  /** Runs all its tests with several mutants on. Gives those whose code ran, or none unless the tests passed. */
  runTogether?(mutants: readonly number[], timeoutMs: number): Promise<number[]>;
}

export interface SwitchedTrial {
  /** The id of the mutant to switch on, or 0 for none. */
  mutant: number;
  /** The names of the only tests to run. */
  tests?: readonly string[];
}

export interface TrialEnd {
  end: "passed" | "failure" | "hang" | "memory";
  /** The name of the test that failed, where it is known. */
  failed?: string;
  /** The mutated code ran. */
  fired: boolean;
  /** The mutant has a build of its own, and so can share no run. */
  isApart?: boolean;
}

export interface Coverage {
  hasPassed: boolean;
  tests: readonly CoveredTest[];
  /** The mutants that were reached outside any test, or by a test that cannot be told. Any test may depend on them. */
  shared: ReadonlySet<number>;
  /** The tests that were skipped, named as in the runner's results. Absent if that is not known. */
  skipped?: readonly string[];
}

export interface CoveredTest {
  name: string;
  /** From the repository's root. */
  file?: string;
  reached: ReadonlySet<number>;
  /** It takes at least this long, where the runner tells. */
  ms?: number;
}
