import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sideBySide, type Widen } from "../../../../../core/side-by-side.ts";
import type { RunResult } from "../../../../../platform/process/run.ts";
import type {
  WorkerHandshake,
  WorkerTask,
  WorkerTaskResult,
} from "../../../../../testing/harness/warm/protocol.ts";
import { Mailbox } from "../../../../../testing/harness/warm/protocol.ts";

/** Thrown to give up, and leave what is undecided to the edit strategy. */
export class FallbackError extends Error {}

export interface WorkerLauncher {
  scratch: string;
  /** By `performance.now()`. */
  deadline: number;
  launch(mailbox: string): Promise<RunResult>;
}

/** The longer an answer has taken, the less often it is looked for. */
const pollMs = (waited: number): number => Math.min(1 + waited / 20, 50);

/** One process that runs tests on request. */
class WarmWorker {
  /** Whether it has run nothing yet. */
  isFresh = true;
  isSpent = false;
  readonly #mailbox: Mailbox<WorkerHandshake | WorkerTaskResult, WorkerTask>;
  readonly #deadline: number;
  readonly #ended: Promise<void>;
  #result?: Pick<RunResult, "end" | "stderr">;
  #handshake?: WorkerHandshake;

  constructor({ scratch, deadline, launch }: WorkerLauncher) {
    const folder = fs.mkdtempSync(path.join(scratch, "worker-"));
    this.#mailbox = new Mailbox(folder, "gate");
    this.#deadline = deadline;
    this.#ended = launch(folder)
      .catch(() => ({ end: "not-started" as const, stderr: "" }))
      .then((result) => {
        this.#result = result;
      });
  }

  async handshake(): Promise<WorkerHandshake> {
    this.#handshake ??= (await this.#receive(Number.POSITIVE_INFINITY)) as WorkerHandshake | undefined;
    if (this.#handshake) return this.#handshake;
    throw new FallbackError("the test command did not start a worker");
  }

  async run(task: WorkerTask, timeoutMs: number): Promise<WorkerTaskResult> {
    await this.handshake();
    this.isFresh = false;
    this.#mailbox.send(task);
    const outcome = ((await this.#receive(timeoutMs)) as WorkerTaskResult | undefined) ?? this.#lost();
    if (outcome.spent) await this.stop();
    return outcome;
  }

  async stop(): Promise<void> {
    this.isSpent = true;
    try {
      if (!this.#result) process.kill((await this.handshake()).pid, "SIGKILL");
    } catch {
      // It has ended by itself.
    }
    await this.#ended;
  }

  async #receive(timeoutMs: number): Promise<WorkerHandshake | WorkerTaskResult | undefined> {
    const started = performance.now();
    for (;;) {
      const message = this.#mailbox.take();
      if (message) return message;
      if (performance.now() >= this.#deadline) throw new FallbackError("time ran out");
      if (this.#result?.end === "not-started") throw new FallbackError("the test command did not start");
      const waited = performance.now() - started;
      if (this.#result || waited > timeoutMs) return undefined;
      await sleep(pollMs(waited));
    }
  }

  #lost(): WorkerTaskResult {
    return { end: this.#causeOfLoss(), fired: true, spent: true, reached: {}, hits: {}, times: {}, steps: 0 };
  }

  #causeOfLoss(): WorkerTaskResult["end"] {
    if (!this.#result) return "hang";
    const { end, stderr } = this.#result;
    return end === "out-of-memory" || stderr.includes("heap out of memory") ? "memory" : "failure";
  }
}

/** One core's worker, replaced whenever it is spent. */
export class WorkerSlot {
  readonly #launcher: WorkerLauncher;
  #worker?: WarmWorker;

  constructor(launcher: WorkerLauncher) {
    this.#launcher = launcher;
  }

  get worker(): WarmWorker {
    if (!this.#worker || this.#worker.isSpent) this.#worker = new WarmWorker(this.#launcher);
    return this.#worker;
  }

  /** A cold task gets a process to itself. */
  async run(task: WorkerTask, timeoutMs: number): Promise<WorkerTaskResult> {
    const worker = task.cold && !this.#worker?.isFresh ? new WarmWorker(this.#launcher) : this.worker;
    try {
      return await worker.run(task, timeoutMs);
    } finally {
      if (task.cold) await worker.stop();
    }
  }

  async stop(): Promise<void> {
    await this.#worker?.stop();
  }
}

/** Shares items among the slots. The last `spare` ones are used only if the work asks for them. */
export function distribute<T>(
  slots: readonly WorkerSlot[],
  items: readonly T[],
  work: (item: T, slot: WorkerSlot, widen: Widen) => Promise<void>,
  spare = 0,
): Promise<void> {
  return sideBySide(
    items,
    slots.length - spare,
    (item, lane, widen) => work(item, slots[lane] as WorkerSlot, widen),
    spare,
  );
}
