/** Holds the path of the `Brief`. */
export const CONFIG_VARIABLE = "PROOFMARK_ROTA";

/** What the gate asks of a runner's workers. Paths are absolute. */
export interface WorkerConfig {
  ledger: string;
  /** Each line's mutants, in the order to try them. */
  lines: number[][];
  exhaustive: boolean;
  controlRuns: number;
  repeatsKills: boolean;
  /** Test files that are likely to kill, the likeliest first. */
  favourites: string[];
  /** The files that hold the mutants. */
  sources: string[];
}

export interface QueuedFile {
  path: string;
  /** Files of one group can take turns in one worker. Without a group, each run needs a new worker. */
  group?: string;
}

/** One run of a whole test file, with its modules loaded afresh. */
export interface TestJob {
  /** The file's index in the roster. */
  file: number;
  /** 0 for a control run. */
  mutant: number;
}

/** A "stray" failure may not be the mutant's doing: a timeout, or an error that an earlier run left behind. */
export type TestJobOutcome = "passed" | "failed" | "stray" | "runaway";

export interface TestJobResult extends TestJob {
  outcome: TestJobOutcome;
  /** The mutants whose sites ran. With a mutant on, only that one is recorded. */
  reached: number[];
  steps: number;
  ms: number;
}

/** A line of the ledger, which is all that the workers and the gate share. */
export type QueueEvent =
  | { kind: "roster"; files: QueuedFile[] }
  /** Of two claims on a file's turn, the first holds. So no file runs in two workers at once. */
  | ({ kind: "claim"; lane: string; turn: number; at: number } & TestJob)
  | ({ kind: "result"; lane: string } & TestJobResult)
  /** Every worker has ended. Unfinished runs take the blame: all of them, or the one in `culprit`. */
  | { kind: "ended"; culprit?: number }
  | { kind: "refusal"; reason: string };
