import fs from "node:fs/promises";
import path from "node:path";
import { CONTROLS_AFTER_FAILURE } from "../../../../../core/mutation/mutant.ts";
import {
  NO_TEST,
  type WorkerTaskResult,
  type WorkerTestId,
} from "../../../../../testing/harness/warm/protocol.ts";
import { FallbackError, type WorkerSlot } from "./worker.ts";

/** What one process of the real runner runs, a file or the whole suite, and how it goes unmutated. */
export interface TestUnit {
  /** Empty for the whole suite. */
  file: string;
  /** The tests that count as all of it. */
  scope: WorkerTestId[];
  isGreen: boolean;
  /** It passes only in a process of its own. */
  cold: boolean;
  ms: number;
  steps: number;
  /** For each mutant, the tests that reach it. */
  coverage: Map<number, Set<WorkerTestId>>;
  hits?: WorkerTaskResult["hits"];
  /** Its tests, and the milliseconds that each takes. */
  tests: Map<WorkerTestId, number>;
}

/** A file that hangs only in a warm worker must not use up the whole budget. */
const WARM_FILE_TIMEOUT_MS = 30_000;

export async function runControl(
  { file, scope }: Pick<TestUnit, "file" | "scope">,
  slot: WorkerSlot,
  runs: number,
): Promise<TestUnit> {
  const unit: TestUnit = {
    file,
    scope,
    isGreen: true,
    cold: false,
    ms: 0,
    steps: 0,
    coverage: new Map(),
    tests: new Map(),
  };
  const run = async (): Promise<boolean> => {
    if (!unit.cold) await slot.worker.handshake();
    const started = performance.now();
    const timeoutMs = file && !unit.cold ? WARM_FILE_TIMEOUT_MS : Number.POSITIVE_INFINITY;
    const outcome = await slot.run({ unit: file, only: scope, mutant: 0, cold: unit.cold }, timeoutMs);
    note(unit, outcome, performance.now() - started);
    return outcome.end === "passed";
  };
  const coversMutant = (): boolean => [...unit.coverage.keys()].some((id) => id > 0);
  const needed = (): number => (unit.cold && coversMutant() ? Math.max(runs, CONTROLS_AFTER_FAILURE) : runs);
  for (let count = 0; count < needed() && unit.isGreen; count++) {
    if (await run()) continue;
    await slot.stop();
    const wasCold = unit.cold;
    unit.cold = true;
    unit.isGreen = !wasCold && (await run());
  }
  return unit;
}

/** How node:test tells of a failure changes between versions of Node, so a worker must show that it hears of one. */
export async function proveFailuresAreSeen(slot: WorkerSlot, folder: string): Promise<void> {
  const unit = path.join(folder, "failing.cjs");
  await fs.writeFile(unit, 'require("node:test").test("fails", () => { throw new Error("canary"); });\n');
  const { end } = await slot.run({ unit, only: [NO_TEST], mutant: 0, cold: false }, WARM_FILE_TIMEOUT_MS);
  if (end !== "failure") throw new FallbackError("a worker cannot see failures under this version of Node");
}

/** Has a worker load the suite and run none of it, so that it is warm by the time the control has ended. */
export async function warmUp(slot: WorkerSlot): Promise<void> {
  const { end } = await slot.run({ unit: "", only: [], mutant: 0, cold: false }, WARM_FILE_TIMEOUT_MS);
  if (end !== "passed") await slot.stop();
}

function note(unit: TestUnit, { reached, hits, times, steps, end }: WorkerTaskResult, ms: number): void {
  if (end === "passed") unit.ms = Math.max(unit.ms, ms);
  unit.steps = Math.max(unit.steps, steps);
  unit.hits = hits;
  unit.tests = new Map(Object.entries(times));
  for (const [test, mutants] of Object.entries(reached)) {
    for (const id of mutants) unit.coverage.set(id, (unit.coverage.get(id) ?? new Set()).add(test));
  }
}
