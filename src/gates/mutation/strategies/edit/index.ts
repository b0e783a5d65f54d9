import fs from "node:fs/promises";
import path from "node:path";
import { encodeLike } from "../../../../platform/encoding.ts";
import { runSuite } from "../../../../testing/suites/run.ts";
import { nameIn, type SuiteRun } from "../../../../testing/suites/suite.ts";
import type { Workspace } from "../../../../workspace/workspace.ts";
import type { MutationJob } from "../../job.ts";

/** New texts, by path. */
export type FileEdits = ReadonlyMap<string, string>;

export interface EditedRun {
  edits?: FileEdits;
  /** The only test files to run. */
  files?: readonly string[];
  timeoutMs: number;
  /** Clears away what earlier runs left behind. */
  afresh?: boolean;
}

export interface TimedRun extends SuiteRun {
  ms: number;
}

/** One workspace, in which the suite runs under one set of edits after another. */
export class EditSession {
  readonly #job: MutationJob;
  readonly #workspace: Workspace;
  #lastSecond = 0;
  #wasCutShort = false;

  constructor(job: MutationJob, workspace: Workspace) {
    this.#job = job;
    this.#workspace = workspace;
  }

  async run({ edits = new Map(), files, timeoutMs, afresh }: EditedRun): Promise<TimedRun> {
    if (afresh || this.#wasCutShort) await this.#workspace.checkout(this.#job.change.tree);
    const originals = new Map<string, Buffer>();
    try {
      for (const [file, text] of edits) {
        const original = await fs.readFile(path.join(this.#workspace.root, file));
        originals.set(file, original);
        await this.#write(file, encodeLike(original, text));
      }
      const started = performance.now();
      const run = await runSuite(this.#workspace, this.#job.suite, { files, bail: true, timeoutMs });
      this.#wasCutShort = run.end !== "exited";
      return { ...run, ms: performance.now() - started };
    } finally {
      for (const [file, original] of originals) await this.#write(file, original);
    }
  }

  /** The command that runs here, for messages. */
  title(): string {
    return nameIn(this.#workspace, this.#job.suite);
  }

  inputs(): string[] {
    return this.#workspace.inputs();
  }

  /** Bytecode and build caches may tell versions apart by the second alone, so each gets a later one than any before. */
  async #write(file: string, content: Buffer): Promise<void> {
    const target = path.join(this.#workspace.root, file);
    await fs.writeFile(target, content);
    this.#lastSecond = Math.max(this.#lastSecond + 1, Math.ceil(Date.now() / 1000));
    await fs.utimes(target, this.#lastSecond, this.#lastSecond);
  }
}

export type EditSessions = readonly [EditSession, ...EditSession[]];

/** Lends `use` several lanes at once. */
export function withLanes<T>(
  job: MutationJob,
  amount: number,
  use: (lanes: EditSessions) => Promise<T>,
  taken: readonly EditSession[] = [],
): Promise<T> {
  return job.context.withWorkspace(job.change.tree, (workspace) => {
    const lanes: EditSessions = [new EditSession(job, workspace), ...taken];
    return lanes.length >= amount ? use(lanes) : withLanes(job, amount, use, lanes);
  });
}

/** Like `Promise.all`, but a failure waits for the other lanes, whose workspaces are still in use. */
export async function inEach<T>(
  lanes: readonly EditSession[],
  work: (lane: EditSession) => Promise<T>,
): Promise<T[]> {
  const working = lanes.map(work);
  await Promise.allSettled(working);
  return Promise.all(working);
}
