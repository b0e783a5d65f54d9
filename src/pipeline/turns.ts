// How the runs of several processes share one repository. A run waits for an earlier one on the same change, and then
// finds its results in the cache. A background run gives way to any other, as two test runs may want one port.
import { setTimeout as sleep } from "node:timers/promises";
import { GATES, type GateName } from "../core/gates.ts";
import { enterRun, listRunsInProgress, type RunInProgress } from "../state/runs-in-progress.ts";
import { isWholeRun, type JudgeOptions } from "./options.ts";
import type { PipelineRun } from "./run-gate.ts";

const POLL_MS = 100;

/** Does `work` when it is this run's turn. Work that had to give way is aborted, and done again later. */
export async function inTurn<T>(
  run: PipelineRun,
  gates: readonly GateName[],
  options: JudgeOptions,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const firstTool = gates.find((gate) => GATES[gate].kind === "tool");
  if (!firstTool || run.change.files.length === 0) return work(run.signal);

  using entry = enterRun(run.repository);
  const { base, tree } = run.change;
  const subject = isWholeRun(options) && options.cache !== false ? `${base}..${tree}` : entry.id;
  const isHeldUp = (isActive: boolean): boolean => {
    const own = { id: entry.id, subject, isBackground: run.isBackground(), isActive };
    entry.update(own);
    return listRunsInProgress(run.repository).some((other) => other.id !== own.id && mustWait(own, other));
  };

  for (;;) {
    if (isHeldUp(false)) {
      run.emit({ kind: "started", gate: firstTool });
      run.emit({ kind: "step", gate: firstTool, doing: "waiting for a run that is in progress" });
      while (!run.signal.aborted && !run.timeUp?.aborted && isHeldUp(false)) await sleep(POLL_MS);
    }
    const givingWay = new AbortController();
    const look = (): unknown => isHeldUp(true) && givingWay.abort();
    const timer = setInterval(look, POLL_MS);
    look();
    const signal = AbortSignal.any([run.signal, givingWay.signal]);
    const outcome = await work(signal).finally(() => clearInterval(timer));
    if (!givingWay.signal.aborted || run.signal.aborted) return outcome;
  }
}

function mustWait(own: RunInProgress, other: RunInProgress): boolean {
  const isSame = own.subject === other.subject;
  if (own.isActive) return own.isBackground && !other.isBackground && !isSame;
  if (other.isActive) return isSame || own.isBackground || other.isBackground;
  // Of those that wait, the foreground goes first, and then the earlier.
  if (own.isBackground !== other.isBackground) return own.isBackground;
  return other.id < own.id && (isSame || own.isBackground);
}
