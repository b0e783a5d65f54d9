import { randomUUID } from "node:crypto";
import timers from "node:timers/promises";
import { type Switchboard, stepLimit } from "../switches/switchboard.ts";
import { openEventLog } from "./event-log.ts";
import type { TestJob, TestJobOutcome, TestJobResult } from "./events.ts";
import type { QueuedFileState } from "./queue-state.ts";

// Taken now, since tests may fake them.
const { now } = Date;
const { setTimeout: sleep } = timers;

const IDLE_MS = 20;

/** A worker's means to run test files. */
export interface QueueWorker {
  board: Switchboard;
  accepts(file: QueuedFileState): boolean;
  /** It is fit for one run only. */
  once?: boolean;
  /** Runs a file with its modules loaded afresh, up to its first failure. */
  run(file: QueuedFileState, mutant: number): Promise<TestJobOutcome>;
}

/** Takes orders from the ledger until none is left for this lane. */
export async function serveQueue(lane: QueueWorker): Promise<void> {
  const ledger = openEventLog();
  const name = randomUUID();
  for (;;) {
    const progress = ledger.read();
    const accepted = progress.files.filter(lane.accepts);
    const order = progress.jobs(name).find((each) => accepted.some(({ index }) => index === each.file));
    const file = order && progress.files[order.file];
    if (file) {
      ledger.add({ kind: "claim", lane: name, turn: file.turn, at: now(), ...order });
      if (ledger.read().files[file.index]?.claim?.lane !== name) continue;
      const result = await runJob(order, file, lane);
      ledger.add({ kind: "result", lane: name, ...result });
      const mayBeSpoilt = result.mutant === 0 && result.outcome !== "passed";
      if (lane.once || mayBeSpoilt) break;
    } else if (!lane.once && accepted.some(({ claim, suspect }) => claim || suspect)) await sleep(IDLE_MS);
    else break;
  }
  ledger.close();
}

async function runJob(
  order: TestJob,
  file: QueuedFileState,
  { board, run }: QueueWorker,
): Promise<TestJobResult> {
  const started = now();
  board.drain();
  board.select(order.mutant, order.mutant ? stepLimit(file.steps) : undefined);
  const ending = await run(file, order.mutant);
  const usage = board.drain();
  const reached = board.fired ? [order.mutant] : usage.reached;
  const outcome = board.runaway ? "runaway" : ending;
  board.select(0);
  return { ...order, outcome, reached, steps: usage.steps, ms: now() - started };
}
