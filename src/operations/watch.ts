// Judges the working tree whenever it settles, so that the verdict is ready when a hook or a person asks for it.
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UsageError } from "../core/errors.ts";
import type { Verdict } from "../core/verdict.ts";
import { judge } from "../pipeline/judge.ts";
import { findCommit } from "../platform/git/history.ts";
import { Repository } from "../platform/git/repository.ts";
import { snapshotWorkingTree } from "../platform/git/snapshot.ts";

const POLL_MS = 500;
/** In a large repository a look takes long, so the pause after it is at least this many times as long. */
const IDLE_RATIO = 10;

export type WatchEvent =
  | { kind: "started" }
  | { kind: "outdated" }
  | { kind: "judged"; verdict: Verdict }
  /** The work cannot be judged as it is, as during a conflict. The next edit is tried again. */
  | { kind: "refused"; error: UsageError };

export interface WatchOptions {
  cwd?: string;
  signal: AbortSignal;
  onEvent(event: WatchEvent): void;
}

interface Sighting {
  tree: string;
  base?: string;
}

/**
 * Runs until the signal aborts. It asks git for the tree and does not listen to the file system, so what git ignores
 * costs nothing, and saving a file unchanged starts nothing.
 */
export async function watch({ cwd = ".", signal, onEvent }: WatchOptions): Promise<void> {
  const repository = await Repository.open(path.resolve(cwd));
  let previous: Sighting | undefined;
  let run: (Sighting & { outdated: AbortController; ended: Promise<void> }) | undefined;
  try {
    while (!signal.aborted) {
      const began = performance.now();
      const now = await look(repository);
      const pause = Math.max(POLL_MS, (performance.now() - began) * IDLE_RATIO);
      const isDirty = now.tree !== now.base;
      // Committing the very tree that is being judged does not outdate the run.
      if (run && (run.tree !== now.tree || (isDirty && run.base !== now.base))) {
        run.outdated.abort();
        await run.ended;
        run = undefined;
      }
      if (!run && isDirty && now.tree === previous?.tree) {
        const outdated = new AbortController();
        run = { ...now, outdated, ended: judgeOnce(repository, outdated.signal, onEvent) };
        // The loop hears of a crash when it next waits for the run.
        run.ended.catch(() => undefined);
      }
      previous = now;
      await sleep(pause, undefined, { signal }).catch(() => undefined);
    }
  } finally {
    run?.outdated.abort();
    await run?.ended;
  }
}

async function look(repository: Repository): Promise<Sighting> {
  try {
    const [head, tree] = await Promise.all([findCommit(repository, "HEAD"), snapshotWorkingTree(repository)]);
    return { base: head?.tree, tree };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    // If the cause lasts, a run meets it too, and reports it once.
    return { tree: error.message };
  }
}

async function judgeOnce(
  { root }: Repository,
  signal: AbortSignal,
  onEvent: WatchOptions["onEvent"],
): Promise<void> {
  onEvent({ kind: "started" });
  try {
    const timeLimit = Number.POSITIVE_INFINITY;
    const verdict = await judge({ cwd: root, signal, timeLimit, isBackground: () => true });
    onEvent({ kind: "judged", verdict });
  } catch (error) {
    if (signal.aborted) return onEvent({ kind: "outdated" });
    if (!(error instanceof UsageError)) throw error;
    onEvent({ kind: "refused", error });
  }
}
