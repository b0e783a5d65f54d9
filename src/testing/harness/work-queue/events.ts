/** Holds the path of the `WorkerConfig`. */
export const CONFIG_VARIABLE = "PROOFMARK_WORKER_CONFIG";

/** What the gate asks of a runner's workers. Paths are absolute. */
export interface WorkerConfig {
  /** The path of the event log. */
  log: string;
  /** Each line's mutants, in the order to try them. */
  lines: number[][];
  exhaustive: boolean;
  controlRuns: number;
  /** Only the control runs are wanted. */
  isSurvey?: boolean;
  /** Test files that are likely to kill, the likeliest first. */
  likelyKillers: string[];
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
  /** The file's index in the "files" event. */
  file: number;
  /** 0 for a control run. */
  mutant: number;
}

export type TestJobOutcome = "passed" | "failed" | "runaway";

export interface TestJobResult extends TestJob {
  outcome: TestJobOutcome;
  /** The mutants whose sites ran. With a mutant on, only that one is recorded. */
  reached: number[];
  /** With no mutant on, how often each of them ran. */
  hits?: Record<number, number>;
  steps: number;
  ms: number;
}

/** A line of the event log. The workers and the gate share nothing else. */
export type QueueEvent =
  | { kind: "files"; files: QueuedFile[] }
  /** Of two claims on a file's turn, the first holds. So no file runs in two workers at once. */
  | ({ kind: "claim"; worker: string; turn: number; at: number } & TestJob)
  | ({ kind: "result"; worker: string } & TestJobResult)
  /** Every worker has ended. Unfinished runs take the blame: all of them, or the one in `culprit`. */
  | { kind: "ended"; culprit?: number }
  | { kind: "refusal"; reason: string };
