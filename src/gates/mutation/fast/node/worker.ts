import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Mailbox } from "../../../../harness/warm/mailbox.ts";
import type { Greeting, Outcome, Task } from "../../../../harness/warm/protocol.ts";
import type { RunResult } from "../../../../platform/process/run.ts";

/** Thrown to give up, and leave what is undecided to the general path. */
export class Doubt extends Error {}

export interface Launcher {
  scratch: string;
  /** By `performance.now()`. */
  deadline: number;
  launch(mailbox: string): Promise<RunResult>;
}

/** The longer an answer has taken, the less often it is looked for. */
const pollMs = (waited: number): number => Math.min(1 + waited / 20, 50);

/** One process that runs tests on request. */
class Worker {
  /** Whether it has run nothing yet. */
  isFresh = true;
  isSpent = false;
  readonly #mailbox: Mailbox<Greeting | Outcome, Task>;
  readonly #deadline: number;
  readonly #ended: Promise<void>;
  #result?: Pick<RunResult, "end" | "stderr">;
  #greeting?: Greeting;

  constructor({ scratch, deadline, launch }: Launcher) {
    const folder = fs.mkdtempSync(path.join(scratch, "worker-"));
    this.#mailbox = new Mailbox(folder, "gate");
    this.#deadline = deadline;
    this.#ended = launch(folder)
      .catch(() => ({ end: "not-started" as const, stderr: "" }))
      .then((result) => {
        this.#result = result;
      });
  }

  async greeting(): Promise<Greeting> {
    this.#greeting ??= (await this.#receive(Number.POSITIVE_INFINITY)) as Greeting | undefined;
    if (this.#greeting) return this.#greeting;
    throw new Doubt("the test command did not start a worker");
  }

  async run(task: Task, timeoutMs: number): Promise<Outcome> {
    await this.greeting();
    this.isFresh = false;
    this.#mailbox.send(task);
    const outcome = ((await this.#receive(timeoutMs)) as Outcome | undefined) ?? this.#lost();
    if (outcome.spent) await this.stop();
    return outcome;
  }

  async stop(): Promise<void> {
    this.isSpent = true;
    try {
      if (!this.#result) process.kill((await this.greeting()).pid, "SIGKILL");
    } catch {
      // It has ended by itself.
    }
    await this.#ended;
  }

  async #receive(timeoutMs: number): Promise<Greeting | Outcome | undefined> {
    const started = performance.now();
    for (;;) {
      const letter = this.#mailbox.take();
      if (letter) return letter;
      if (performance.now() >= this.#deadline) throw new Doubt("time ran out");
      if (this.#result?.end === "not-started") throw new Doubt("the test command did not start");
      const waited = performance.now() - started;
      if (this.#result || waited > timeoutMs) return undefined;
      await sleep(pollMs(waited));
    }
  }

  #lost(): Outcome {
    return { end: this.#causeOfLoss(), fired: true, spent: true, reached: {}, times: {}, steps: 0 };
  }

  #causeOfLoss(): Outcome["end"] {
    if (!this.#result) return "hang";
    const { end, stderr } = this.#result;
    return end === "out-of-memory" || stderr.includes("heap out of memory") ? "memory" : "failure";
  }
}

/** One core's worker, replaced whenever it is spent. */
export class Lane {
  readonly #launcher: Launcher;
  #worker?: Worker;

  constructor(launcher: Launcher) {
    this.#launcher = launcher;
  }

  get worker(): Worker {
    if (!this.#worker || this.#worker.isSpent) this.#worker = new Worker(this.#launcher);
    return this.#worker;
  }

  /** A cold task gets a process to itself. */
  async run(task: Task, timeoutMs: number): Promise<Outcome> {
    const worker = task.cold && !this.#worker?.isFresh ? new Worker(this.#launcher) : this.worker;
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

/** Shares items among the lanes. It waits for all of them even if one throws, so that none is left running. */
export async function share<T>(
  lanes: readonly Lane[],
  items: readonly T[],
  work: (item: T, lane: Lane) => Promise<void>,
): Promise<void> {
  const queue = items.values();
  const ends = await Promise.allSettled(
    lanes.map(async (lane) => {
      for (const item of queue) await work(item, lane);
    }),
  );
  for (const end of ends) if (end.status === "rejected") throw end.reason;
}
