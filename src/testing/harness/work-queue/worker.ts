import { randomUUID } from "node:crypto";
import timers from "node:timers/promises";
import { type Switchboard, stepLimit, TEST_FILE_VARIABLE } from "../switches/switchboard.ts";
import { openEventLog } from "./event-log.ts";
import type { TestJob, TestJobOutcome, TestJobResult } from "./events.ts";
import type { QueuedFileState } from "./queue-state.ts";

// Taken now, since tests may fake them.
const { now } = Date;
const { setTimeout: sleep } = timers;

const IDLE_MS = 20;

/** A mutant often leaves a promise unsettled, and the test would then wait out the project's whole timeout. */
const trialTimeoutMs = (controlMs: number): number => 4 * controlMs + 1000;

/** One of a runner's workers, as the queue sees it. */
export interface QueueWorker {
  board: Switchboard;
  accepts(file: QueuedFileState): boolean;
  /** It is fit for one run only. */
  once?: boolean;
  /** Runs a file with its modules loaded afresh, up to its first failure. No test need wait longer than `timeoutMs`. */
  run(file: QueuedFileState, mutant: number, timeoutMs: number): Promise<TestJobOutcome>;
}

/** Takes jobs from the queue until none is left for this worker. */
export async function serveQueue(worker: QueueWorker): Promise<void> {
  const log = openEventLog();
  const name = randomUUID();
  for (;;) {
    const state = log.read();
    const accepted = state.files.filter(worker.accepts);
    const job = state.jobs(name).find((each) => accepted.some(({ index }) => index === each.file));
    const file = job && state.files[job.file];
    if (file) {
      log.add({ kind: "claim", worker: name, turn: file.turn, at: now(), ...job });
      if (log.read().files[file.index]?.claim?.worker !== name) continue;
      const result = await runJob(job, file, worker);
      log.add({ kind: "result", worker: name, ...result });
      const mayBeCorrupt = result.mutant === 0 && result.outcome !== "passed";
      if (worker.once || mayBeCorrupt) break;
    } else if (!worker.once && accepted.some(({ claim, unconfirmed }) => claim || unconfirmed))
      await sleep(IDLE_MS);
    else break;
  }
  log.close();
}

async function runJob(
  job: TestJob,
  file: QueuedFileState,
  { board, run }: QueueWorker,
): Promise<TestJobResult> {
  const started = now();
  board.drain();
  process.env[TEST_FILE_VARIABLE] = file.path;
  board.select(job.mutant, job.mutant ? stepLimit(file.steps) : undefined);
  const ending = await run(file, job.mutant, job.mutant ? trialTimeoutMs(file.ms) : Number.POSITIVE_INFINITY);
  const usage = board.drain();
  const reached = board.fired ? [job.mutant] : usage.reached;
  const outcome = board.runaway ? "runaway" : ending;
  board.select(0);
  return { ...job, outcome, reached, hits: usage.hits, steps: usage.steps, ms: now() - started };
}
