import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { isAlive, type Mutant, type MutantResult } from "../../../../../core/mutation/mutant.ts";
import type { Widen } from "../../../../../core/side-by-side.ts";
import { fileOf, NO_TEST, testId } from "../../../../../testing/harness/warm/protocol.ts";
import type { BatchResult, MutantBatch, TestCoverage } from "../../../strategy.ts";
import { UnsteadyTests } from "../../../unsteady-tests.ts";
import { writeInstrumented } from "../javascript/instrument.ts";
import { Reach } from "../javascript/reach.ts";
import { withProgress } from "../progress.ts";
import { attemptsOn, tryMutant } from "./attempts.ts";
import { proveFailuresAreSeen, runControl, type TestUnit, warmUp } from "./control.ts";
import { launcherFor, listTestFiles, whyRunnerCallIsNotEnough } from "./launcher.ts";
import { distribute, FallbackError, WorkerSlot } from "./worker.ts";

const MAX_WORKERS = 8;
/** A mutant often leaves a test waiting for its own time limit, with a core idle. So many more workers may then start. */
const SPARE_WORKERS = 4;

/** What the unmutated runs showed. */
interface ControlResults {
  units: TestUnit[];
  reach: Reach;
}

/** Tries mutants under node:test, tape or mocha, in warm workers that load the project's modules afresh for each run. */
export async function runInWarmWorkers(job: MutantBatch, runner: string): Promise<BatchResult> {
  const reason = whyRunnerCallIsNotEnough(job.suite);
  if (reason) return { results: new Map(), fallbackReasons: [reason] };
  const result: BatchResult = { results: new Map(), fallbackReasons: [] };
  const launcher = launcherFor(job, runner);
  const count = Math.min(os.availableParallelism(), MAX_WORKERS, job.lines.length);
  const all = Array.from({ length: count + SPARE_WORKERS }, () => new WorkerSlot(launcher));
  try {
    await withProgress(
      job,
      () => result.results.size,
      async () =>
        decideAll(job, all, await runControls(job, all.slice(0, count), result.fallbackReasons), result),
    );
  } catch (error) {
    job.context.signal.throwIfAborted();
    if (!(error instanceof FallbackError)) throw error;
    result.fallbackReasons.push(error.message);
  } finally {
    await Promise.all(all.map((slot) => slot.stop()));
  }
  return { ...result, fallbackReasons: [...new Set(result.fallbackReasons)] };
}

async function runControls(
  job: MutantBatch,
  slots: readonly WorkerSlot[],
  fallbackReasons: string[],
): Promise<ControlResults> {
  const folder = await fs.mkdtemp(path.join(job.workspace.scratch, "controls-"));
  const trail = path.join(folder, "trail");
  const switched = await writeInstrumented(job, trail);
  if (switched.length === 0) throw new FallbackError("no mutant can be switched at run time");

  const [handshake] = await Promise.all(slots.map((slot) => slot.worker.handshake()));
  const chosen = job.testFiles?.map((file) => path.join(job.workspace.root, file));
  const files = handshake?.targets ? (chosen ?? (await listTestFiles(job, handshake.targets, folder))) : [""];
  if (handshake?.targets && slots[0]) await proveFailuresAreSeen(slots[0], folder);
  const scope = chosen && !handshake?.targets ? chosen.map((file) => testId(NO_TEST, file)) : [NO_TEST];
  const units: TestUnit[] = [];
  // Where the suite is one unit, one slot runs the control and the others warm up meanwhile.
  const warmUps = handshake?.targets ? [] : slots.slice(1).map(() => undefined);
  await distribute(slots, [...files, ...warmUps], async (file, slot) => {
    if (file === undefined) await warmUp(slot);
    else units.push(await runControl({ file, scope }, slot, job.controlRuns));
  });

  const red = units.filter((unit) => !unit.isGreen);
  fallbackReasons.push(
    ...red.map(({ file }) => `${treePathOf(file, job) ?? "the suite"} fails in a worker with no mutant on`),
  );
  const observed = units.map(({ file, isGreen, coverage }) => ({ path: file, isGreen, reached: coverage }));
  const reach = await Reach.read(job, { switched, files: observed }, trail);
  if (switched.some((mutant) => reach.isHidden(mutant)))
    fallbackReasons.push("some changed code runs in a child process, a thread or a preload");
  return { units, reach };
}

async function decideAll(
  job: MutantBatch,
  slots: readonly WorkerSlot[],
  { units, reach }: ControlResults,
  result: BatchResult,
): Promise<void> {
  if (job.isSurvey) {
    if (units.every(({ isGreen }) => isGreen))
      result.coverage = units.flatMap((unit) => coverageOf(unit, job));
    return;
  }
  const absolute = (file: string): string => path.join(job.workspace.root, file);
  const likelyFiles = new Set(job.order.likelyFiles().map(absolute));
  const unsteady = new UnsteadyTests();
  const passes = new Map<Mutant, string[]>();

  const decide = async (
    mutant: Mutant,
    slot: WorkerSlot,
    onWait: Widen,
  ): Promise<MutantResult | undefined> => {
    const killers = job.order
      .killersNear(mutant)
      .map(({ file, name = "" }) => testId(NO_TEST, absolute(file)) + name);
    const attempts = attemptsOn(mutant, units, killers, likelyFiles);
    const passed: string[] = [];
    passes.set(mutant, passed);
    let isSure = reach.isInSight(mutant);
    for (const attempt of attempts) {
      const outcome = await tryMutant(mutant, attempt, slot, unsteady, onWait);
      if (outcome.kind === "killed") {
        const by = treePathOf(attempt.unit.file || fileOf(outcome.test), job);
        if (by)
          job.order.record(mutant, { file: by, name: outcome.test.slice(fileOf(outcome.test).length + 1) });
        return { kind: "killed", how: outcome.how, by };
      }
      if (outcome.kind === "passed") {
        passed.push(attempt.unit.file);
        continue;
      }
      isSure = false;
      result.fallbackReasons.push(
        `${treePathOf(attempt.unit.file, job) ?? "the suite"} passes only some of the time`,
      );
    }
    return isSure ? { kind: "survived" } : undefined;
  };

  for (const mutant of job.lines.flat())
    if (reach.isInSight(mutant) && !reach.isReached(mutant))
      result.results.set(mutant.id, { kind: "uncovered" });
  const tryLine = async (line: readonly Mutant[], slot: WorkerSlot, onWait: Widen): Promise<void> => {
    for (const mutant of line) {
      const decided = result.results.get(mutant.id) ?? (await decide(mutant, slot, onWait));
      if (decided) result.results.set(mutant.id, decided);
      if (isAlive(decided) && !job.exhaustive) return;
    }
  };
  const withdrawDoubtedKills = (): Mutant[][] =>
    unsteady.takeDoubtedKills().flatMap((mutant) => (result.results.delete(mutant.id) ? [[mutant]] : []));
  try {
    for (let lines = job.lines; lines.length > 0; lines = withdrawDoubtedKills())
      await distribute(slots, lines, tryLine, SPARE_WORKERS);
  } finally {
    withdrawDoubtedKills();
    Object.assign(
      result,
      reach.handOver((mutant) => passes.get(mutant) ?? []),
    );
  }
}

function coverageOf(unit: TestUnit, job: MutantBatch): TestCoverage[] {
  return Object.entries(unit.hits ?? {}).flatMap(([test, hits]) => {
    if (test === NO_TEST) return [];
    const file = treePathOf(fileOf(test), job);
    return unit.file ? { file, hits } : { file, name: test.slice(fileOf(test).length), hits };
  });
}

function treePathOf(file: string, { workspace }: MutantBatch): string | undefined {
  return (path.isAbsolute(file) && path.relative(workspace.root, file)) || undefined;
}
