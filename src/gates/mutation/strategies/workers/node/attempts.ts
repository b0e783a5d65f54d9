import type { Mutant } from "../../../../../core/mutation/mutant.ts";
import { stepLimit } from "../../../../../testing/harness/switches/switchboard.ts";
import {
  fileOf,
  NO_TEST,
  parentOf,
  type WorkerTaskResult,
  type WorkerTestId,
} from "../../../../../testing/harness/warm/protocol.ts";
import type { UnsteadyTests } from "../../../unsteady-tests.ts";
import type { TestUnit } from "./control.ts";
import type { WorkerSlot } from "./worker.ts";

/** Some tests to run against a mutant. */
export interface WarmAttempt {
  unit: TestUnit;
  only: WorkerTestId[];
  /** It is tried only in hope of a quick kill, and a later attempt includes it. */
  isShortcut: boolean;
}

/** How many of the tests that killed a mutant's neighbours are tried ahead of the rest. */
const NEIGHBOURS = 4;

/**
 * The runs to try a mutant with, the likeliest to kill first. The list always ends with every covering unit in full, because a test that never
 * reaches a mutant may still see what it left in a cache or other shared state.
 */
export function attemptsOn(
  mutant: Mutant,
  units: readonly TestUnit[],
  killers: readonly WorkerTestId[],
  likelyFiles: ReadonlySet<string>,
): WarmAttempt[] {
  const likely = [...new Set(killers)];
  const rank = ({ file }: TestUnit): number => {
    const index = likely.slice(0, NEIGHBOURS).findIndex((test) => fileOf(test) === file);
    return index === -1 ? NEIGHBOURS + Number(!likelyFiles.has(file)) : index;
  };
  return units
    .filter((unit) => unit.isGreen && unit.coverage.has(mutant.id))
    .sort((a, b) => rank(a) - rank(b) || a.ms - b.ms)
    .flatMap((unit) =>
      unit.file
        ? { unit, only: [NO_TEST], isShortcut: false }
        : withinSuite(unit, [...(unit.coverage.get(mutant.id) ?? [])], likely),
    );
}

function withinSuite(
  unit: TestUnit,
  covering: WorkerTestId[],
  likely: readonly WorkerTestId[],
): WarmAttempt[] {
  const timeOf = (only: readonly WorkerTestId[]): number => {
    const isChosen = among(only);
    return [...unit.tests].reduce((sum, [test, ms]) => (test && isChosen(test) ? sum + ms : sum), 0);
  };
  const neighbours = likely.filter(among(covering)).slice(0, NEIGHBOURS);
  // A slow one would only make survivors pay twice.
  const limit = timeOf([NO_TEST]) / 3;
  const shortcuts = [neighbours, covering].filter((only) => only.length > 0 && timeOf(only) < limit);
  return [
    ...(unit.cold ? [] : shortcuts).map((only) => ({ unit, only, isShortcut: true })),
    { unit, only: unit.scope, isShortcut: false },
  ];
}

/** Tells whether a test is one of `groups`, or inside one. */
function among(groups: readonly WorkerTestId[]): (test: WorkerTestId) => boolean {
  const known = new Set(groups);
  const isAmong = (test: WorkerTestId): boolean =>
    known.has(test) || (test !== NO_TEST && isAmong(parentOf(test)));
  return isAmong;
}

const SLOWDOWN = 5;
const SLACK_MS = 3000;
/** An endless loop is ended by counting its steps, so a warm run that is this late is waiting for something. */
const WAITING_AFTER_MS = 500;

export type AttemptResult =
  | { kind: "passed" | "unsure" }
  | { kind: "killed"; how: Exclude<WorkerTaskResult["end"], "passed">; test: WorkerTestId };

/** Tries a mutant in a warm worker, and again in a process of its own if that leaves any doubt. */
export async function tryMutant(
  mutant: Mutant,
  { unit, only, isShortcut }: WarmAttempt,
  slot: WorkerSlot,
  unsteady: UnsteadyTests,
  onWait: () => void,
): Promise<AttemptResult> {
  const run = async (id: number, tests: WorkerTestId[], cold: boolean): Promise<WorkerTaskResult> => {
    if (!cold) await slot.worker.handshake();
    const timer = cold ? undefined : setTimeout(onWait, 1.5 * unit.ms + WAITING_AFTER_MS);
    const task = { unit: unit.file, only: tests, mutant: id, stepLimit: stepLimit(unit.steps), cold };
    return slot.run(task, SLOWDOWN * unit.ms + SLACK_MS).finally(() => clearTimeout(timer));
  };
  /** Runs tests that have just failed without the mutant and with it in turn, until chance cannot explain that. */
  const confirm = async (
    { end: how, failed: test = NO_TEST }: WorkerTaskResult,
    tests: WorkerTestId[],
    cold: boolean,
  ): Promise<AttemptResult> => {
    for (let failures = 1; how !== "passed"; ) {
      if ((await run(0, tests, cold)).end !== "passed") return { kind: "unsure" };
      if (how !== "failure") return { kind: "killed", how, test };
      if ((await run(mutant.id, tests, cold)).end === "passed") {
        unsteady.add(test);
        break;
      }
      if (unsteady.accepts(mutant, test, ++failures)) return { kind: "killed", how, test };
    }
    return { kind: "passed" };
  };

  if (!unit.cold) {
    const first = await run(mutant.id, only, false);
    const { end, fired, spent, failed, reached, steps } = first;
    // A package that stays loaded may hold on to an old run's state, and so run no tests at all.
    const isComplete = fired && Object.keys(reached).length >= unit.tests.size;
    if (end === "passed" && (isComplete || isShortcut)) return { kind: "passed" };
    // A counted runaway is the mutant's doing even if the worker cannot go on to prove itself sound.
    const isRunaway = steps > stepLimit(unit.steps);
    // A named failure that took its worker with it is confirmed in new processes.
    const isCold = spent && !isRunaway;
    if (end !== "passed" && fired && (!isCold || (end === "failure" && failed))) {
      // In a shared process, the test may fail only after the others.
      for (const tests of failed && !unit.file ? [[failed], only] : [only]) {
        const result = await confirm(first, tests, isCold);
        if (result.kind === "killed") return result;
        if (result.kind === "unsure") break;
      }
    }
    if (end !== "passed") await slot.stop();
    // What fails out of its usual order says nothing, and the whole unit is still to come.
    if (isShortcut) return { kind: "passed" };
  }

  const last = await run(mutant.id, unit.scope, true);
  const result = await confirm(last, unit.scope, true);
  if (result.kind === "unsure") unsteady.add(last.failed ?? NO_TEST);
  return result;
}
