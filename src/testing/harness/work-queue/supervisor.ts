import path from "node:path";
import type { EventLog } from "./event-log.ts";
import type { WorkerConfig } from "./events.ts";

/** Each worker holds a copy of the project's modules. */
export const MAX_WORKERS = 4;
const WATCH_MS = 500;

/** Long enough for a test's own timeout to come first. */
const hangTimeoutMs = (controlMs: number): number => 10 * controlMs + 15_000;

/** Sorts test files so that those likeliest to kill come first. A relaunch must arrive at the same order. */
export function likeliestFirst<T>(
  tests: readonly T[],
  pathOf: (test: T) => string,
  config: WorkerConfig,
): T[] {
  const stems = new Set(config.sources.map(stemOf));
  const rankOf = (file: string): number => {
    const rank = config.likelyKillers.indexOf(file);
    return rank === -1 ? config.likelyKillers.length + (stems.has(stemOf(file)) ? 0 : 1) : rank;
  };
  return [...tests].sort(
    (a, b) => rankOf(pathOf(a)) - rankOf(pathOf(b)) || pathOf(a).localeCompare(pathOf(b)),
  );
}

/** Ends this process when a mutant holds a worker where no loop counter reaches. The gate then starts another. */
export function watchForHangs(log: EventLog): void {
  setInterval(() => {
    const stuck = log
      .read()
      .files.find(({ claim, ms }) => claim?.mutant && Date.now() - claim.at > hangTimeoutMs(ms));
    if (!stuck) return;
    log.add({ kind: "ended", culprit: stuck.index });
    process.kill(process.pid, "SIGKILL");
  }, WATCH_MS).unref();
}

function stemOf(file: string): string {
  return path.basename(file).replace(/\..*/, "");
}
