import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { isAlive, type Mutant, type MutantResult } from "../../../../../core/mutation/mutant.ts";
import { fileOf } from "../../../../../testing/harness/warm/protocol.ts";
import type { BatchResult, MutantBatch } from "../../../strategy.ts";
import { favouritesOf, rememberKillers } from "../favourites.ts";
import { loadMarkerOf, writeInstrumented } from "../javascript/compile-in.ts";
import { withProgress } from "../progress.ts";
import { attemptsOn } from "./attempts.ts";
import { whyRunnerCallIsNotEnough } from "./command.ts";
import { runControl, type TestUnit, warmUp } from "./control.ts";
import { type KillingTest, recallKills, rememberKills } from "./kills.ts";
import { launcherFor, listTestFiles, readLines } from "./prepare.ts";
import { tryMutant } from "./trial.ts";
import { distribute, FallbackError, WorkerSlot } from "./worker.ts";

const MAX_WORKERS = 8;

/** What the unmutated runs showed. */
interface ControlResults {
  units: TestUnit[];
  /** Whether it is known which tests reach this mutant: all of them, and in the instrumented copy. */
  hasKnownCoverage(mutant: Mutant): boolean;
}

/** The fast path for node:test, tape and mocha: warm workers that load the project's modules afresh for each run. */
export async function runInWarmWorkers(job: MutantBatch, runner: string): Promise<BatchResult> {
  const obstacle = whyRunnerCallIsNotEnough(job.suite);
  if (obstacle) return { results: new Map(), fallbackReasons: [obstacle] };
  const result: BatchResult = { results: new Map(), fallbackReasons: [] };
  const launcher = launcherFor(job, runner);
  const count = Math.min(os.availableParallelism(), MAX_WORKERS, job.lines.length);
  const lanes = Array.from({ length: count }, () => new WorkerSlot(launcher));
  try {
    await withProgress(
      job,
      () => result.results.size,
      async () => decideAll(job, lanes, await runControls(job, lanes, result.fallbackReasons), result),
    );
  } catch (error) {
    job.context.signal.throwIfAborted();
    if (!(error instanceof FallbackError)) throw error;
    result.fallbackReasons.push(error.message);
  } finally {
    await Promise.all(lanes.map((lane) => lane.stop()));
  }
  await rememberKillers(job, result.results);
  return { ...result, fallbackReasons: [...new Set(result.fallbackReasons)] };
}

async function runControls(
  job: MutantBatch,
  lanes: readonly WorkerSlot[],
  doubts: string[],
): Promise<ControlResults> {
  const folder = await fs.mkdtemp(path.join(job.workspace.scratch, "survey-"));
  const trail = path.join(folder, "trail");
  const switched = await writeInstrumented(job, trail);
  if (switched.length === 0) throw new FallbackError("no mutant can be switched at run time");

  const [greeting] = await Promise.all(lanes.map((lane) => lane.worker.greeting()));
  const files = greeting?.targets ? await listTestFiles(job, greeting.targets, folder) : [""];
  const units: TestUnit[] = [];
  // Where the suite is one unit, one lane runs the control and the others warm up meanwhile.
  const rehearsals = greeting?.targets ? [] : lanes.slice(1).map(() => undefined);
  await distribute(lanes, [...files, ...rehearsals], async (file, lane) => {
    if (file === undefined) await warmUp(lane);
    else units.push(await runControl(file, lane, job.controlRuns));
  });

  const red = units.filter((unit) => !unit.isGreen);
  doubts.push(
    ...red.map(({ file }) => `${treePathOf(file, job) ?? "the suite"} fails in a worker with no mutant on`),
  );
  const elsewhere = new Set((await readLines(trail)).map(Number));
  if (elsewhere.size > 0) doubts.push("some changed code runs in a child process, a thread or a preload");
  const isLoaded = ({ file }: Mutant): boolean =>
    units.some((unit) => unit.coverage.has(loadMarkerOf(file, switched)));
  const charted = new Set(switched.filter((mutant) => !elsewhere.has(mutant.id) && isLoaded(mutant)));
  return { units, hasKnownCoverage: (mutant) => red.length === 0 && charted.has(mutant) };
}

async function decideAll(
  job: MutantBatch,
  lanes: readonly WorkerSlot[],
  { units, hasKnownCoverage: isCharted }: ControlResults,
  result: BatchResult,
): Promise<void> {
  const favourites = new Set((await favouritesOf(job)).map((file) => path.join(job.workspace.root, file)));
  const earlier = await recallKills(job);
  const kills: KillingTest[] = [];

  const decide = async (mutant: Mutant, lane: WorkerSlot): Promise<MutantResult | undefined> => {
    const attempts = attemptsOn(mutant, units, [...earlier, ...kills], (file) => favourites.has(file));
    let isSure = isCharted(mutant);
    for (const attempt of attempts) {
      let verdict = await tryMutant(mutant.id, attempt, lane);
      const mayBeChance = job.repeatsKills && verdict.kind === "killed" && verdict.how === "failure";
      if (mayBeChance) verdict = await tryMutant(mutant.id, attempt, lane);
      if (verdict.kind === "killed") {
        if (verdict.test) kills.push({ file: mutant.file, line: mutant.line, test: verdict.test });
        return {
          kind: "killed",
          how: verdict.how,
          by: treePathOf(attempt.unit.file || fileOf(verdict.test), job),
        };
      }
      if (verdict.kind === "passed") continue;
      isSure = false;
      result.fallbackReasons.push(
        `${treePathOf(attempt.unit.file, job) ?? "the suite"} passes only some of the time`,
      );
    }
    return isSure ? { kind: attempts.length > 0 ? "survived" : "uncovered" } : undefined;
  };

  await distribute(lanes, job.lines, async (line, lane) => {
    for (const mutant of line) {
      const fate = await decide(mutant, lane);
      if (fate) result.results.set(mutant.id, fate);
      if (isAlive(fate) && !job.exhaustive) return;
    }
  });
  await rememberKills(job, kills);
}

function treePathOf(file: string, { workspace }: MutantBatch): string | undefined {
  return (path.isAbsolute(file) && path.relative(workspace.root, file)) || undefined;
}
