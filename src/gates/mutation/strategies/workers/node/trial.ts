import { stepLimit } from "../../../../../testing/harness/switches/switchboard.ts";
import {
  NO_TEST,
  type WorkerTaskResult,
  type WorkerTestId,
} from "../../../../../testing/harness/warm/protocol.ts";
import type { WarmAttempt } from "./attempts.ts";
import type { WorkerSlot } from "./worker.ts";

const SLOWDOWN = 5;
const SLACK_MS = 3000;

export type AttemptResult =
  | { kind: "passed" | "unsure" }
  | { kind: "killed"; how: Exclude<WorkerTaskResult["end"], "passed">; test: WorkerTestId };

/** Tries a mutant in a warm worker, and again in a process of its own if that leaves any doubt. */
export async function tryMutant(
  mutant: number,
  { unit, only, isShortcut }: WarmAttempt,
  lane: WorkerSlot,
): Promise<AttemptResult> {
  const run = (id: number, tests: WorkerTestId[], cold: boolean): Promise<WorkerTaskResult> =>
    lane.run(
      { unit: unit.file, only: tests, mutant: id, stepLimit: stepLimit(unit.steps), cold },
      SLOWDOWN * unit.ms + SLACK_MS,
    );
  const passes = async (tests: WorkerTestId[], cold: boolean): Promise<boolean> =>
    (await run(0, tests, cold)).end === "passed";

  if (!unit.cold) {
    const { end, fired, spent, failed, reached, steps } = await run(mutant, only, false);
    // A package that stays loaded may hold on to an old run's state, and so run no tests at all.
    const isComplete = fired && Object.keys(reached).length >= unit.tests.size;
    if (end === "passed" && (isComplete || isShortcut)) return { kind: "passed" };
    // A counted runaway is the mutant's doing even if the worker cannot go on to prove itself sound.
    if (end !== "passed" && fired && (!spent || steps > stepLimit(unit.steps))) {
      const test = failed ?? NO_TEST;
      if (await passes(test ? [test] : only, false)) return { kind: "killed", how: end, test };
    }
    if (end !== "passed") await lane.stop();
    // What fails out of its usual order says nothing, and the whole unit is still to come.
    if (isShortcut) return { kind: "passed" };
  }

  const { end, failed = NO_TEST } = await run(mutant, [NO_TEST], true);
  if (end === "passed") return { kind: "passed" };
  return (await passes([NO_TEST], true)) ? { kind: "killed", how: end, test: failed } : { kind: "unsure" };
}
