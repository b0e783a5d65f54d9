// The contracts between the gate and the ways of trying a mutant.
import type { Change } from "../../core/change.ts";
import type { Mutant, MutantResult } from "../../core/mutation/mutant.ts";
import type { FileEdits, TestSession } from "../../testing/session.ts";
import type { Suite, SuiteRun } from "../../testing/suites/suite.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { GateContext } from "../gate.ts";
import type { TestOrder } from "./test-order.ts";

/** What it takes to try mutants against one suite, by any strategy. */
export interface MutationJob {
  change: Change;
  context: GateContext;
  suite: Suite;
  /** The head's text of each file that has mutants. */
  texts: ReadonlyMap<string, string>;
  /** Another gate's run of this suite on the head, if there was one. */
  baseline?: SuiteRun;
  /** The only test files to run, when the others cannot run confined, cannot kill or are not asked. More may run. */
  testFiles?: readonly string[];
  order: TestOrder;
  /** How many unmutated runs of the covering tests must agree: 3 under `strict`, else 1. */
  controlRuns: number;
  /** When to stop and return what is decided, by `performance.now()`. */
  deadline: number;
}

/** Why a suite can say nothing about mutants, with the remedy. */
export class UnusableSuiteError extends Error {
  /** "lack" is something that the project or the machine does not have. The others make the tests' word worthless. */
  readonly kind: "lack" | "baseline" | "copy";

  constructor(kind: UnusableSuiteError["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
}

/** The budget has ended. A message, if there is one, suggests why. */
export class BudgetEndedError extends Error {}

/** One run of the suite: with a mutant, with edits that test the tests, or with neither. */
export interface Trial {
  mutant?: Mutant;
  edits?: FileEdits;
  /** The only test files to run. */
  files?: readonly string[];
  /** Clears away what earlier runs left behind. */
  afresh?: boolean;
}

/** A way to run a suite with one mutant at a time. Scheduling, control runs and what a run means are not its concern. */
export interface MutationStrategy {
  supports(suite: Suite): boolean;
  /** Makes a session ready for these mutants. The scheduler prepares one for each core, and closes them. */
  prepare(job: MutationJob, session: TestSession, mutants: readonly Mutant[]): Promise<MutantRunner>;
}

export interface MutantRunner {
  /** Runs up to the first failure. */
  run(trial: Trial, timeoutMs: number): Promise<SuiteRun>;
}

/** Mutants for a worker strategy to decide. */
export interface MutantBatch extends MutationJob {
  /** Holds the head, and may be edited freely. */
  workspace: Workspace;
  /** Each line's mutants, in the order to try them. */
  lines: readonly (readonly Mutant[])[];
  /** Otherwise a line is done once one of its mutants lives. */
  exhaustive: boolean;
  /** No mutant is tried. The tests run once, to give `BatchResult.coverage`. */
  isSurvey?: boolean;
}

/** The mutants that one test reaches, or a whole file where the runner does not tell its tests apart. */
export interface TestCoverage {
  /** From the repository's root, where it is known. */
  file?: string;
  /** Absent for a whole file. */
  name?: string;
  /** How often it reaches each, by id. That is 1 where the runner does not count. */
  hits: Record<number, number>;
}

export interface BatchResult {
  /** Only what is certain, by mutant id. The scheduler tries the rest. */
  results: Map<number, MutantResult>;
  /**
   * The only test files that could kill a mutant, where that is sure and its file was seen to load. The scheduler
   * runs no others. Survivors have them too, in case they are doubted.
   */
  coveredBy?: Map<number, string[]>;
  /** Those of them that have already passed with the mutant switched on. */
  passedBy?: Map<number, string[]>;
  /** The files that no test was seen to load, though every test ran and passed. */
  unseen?: string[];
  /** Why some or all were left undecided: "test/a.js fails when run twice in one process". */
  fallbackReasons: string[];
  /** Confinement was seen to keep no test from running, so survivors need no other run to show that. */
  wasUnhindered?: boolean;
  /** What a survey found, if every test passed. */
  coverage?: TestCoverage[];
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
  /** It calls a mutant a survivor only after seeing its code run, so it needs no canary. */
  seesSwitchesFire?: boolean;
  run(job: MutantBatch): Promise<BatchResult>;
}
