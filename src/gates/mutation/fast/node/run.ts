import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { type Fate, isAlive, type Mutant } from "../../../../core/mutation/mutant.ts";
import { fileOf } from "../../../../harness/warm/protocol.ts";
import type { FastJob, FastResult } from "../fast-path.ts";
import { favouritesOf, rememberKillers } from "../favourites.ts";
import { beaconOf, compileIn } from "../javascript/compile-in.ts";
import { counting } from "../progress.ts";
import { attemptsOn } from "./attempts.ts";
import { obstacleIn } from "./command.ts";
import { control, rehearse, type Unit } from "./control.ts";
import { type Kill, recallKills, rememberKills } from "./kills.ts";
import { launcherFor, linesIn, testFiles } from "./prepare.ts";
import { tryMutant } from "./trial.ts";
import { Doubt, Lane, share } from "./worker.ts";

const MAX_LANES = 8;

/** What the unmutated runs showed. */
interface Survey {
  units: Unit[];
  /** Whether it is known which tests reach this mutant: all of them, and in the instrumented copy. */
  isCharted(mutant: Mutant): boolean;
}

/** The fast path for node:test, tape and mocha: warm workers that load the project's modules afresh for each run. */
export async function runInWarmWorkers(job: FastJob, runner: string): Promise<FastResult> {
  const obstacle = obstacleIn(job.suite);
  if (obstacle) return { fates: new Map(), doubts: [obstacle] };
  const result: FastResult = { fates: new Map(), doubts: [] };
  const launcher = launcherFor(job, runner);
  const count = Math.min(os.availableParallelism(), MAX_LANES, job.lines.length);
  const lanes = Array.from({ length: count }, () => new Lane(launcher));
  try {
    await counting(
      job,
      () => result.fates.size,
      async () => decideAll(job, lanes, await survey(job, lanes, result.doubts), result),
    );
  } catch (error) {
    job.context.signal.throwIfAborted();
    if (!(error instanceof Doubt)) throw error;
    result.doubts.push(error.message);
  } finally {
    await Promise.all(lanes.map((lane) => lane.stop()));
  }
  await rememberKillers(job, result.fates);
  return { ...result, doubts: [...new Set(result.doubts)] };
}

async function survey(job: FastJob, lanes: readonly Lane[], doubts: string[]): Promise<Survey> {
  const folder = await fs.mkdtemp(path.join(job.workspace.scratch, "survey-"));
  const trail = path.join(folder, "trail");
  const switched = await compileIn(job, trail);
  if (switched.length === 0) throw new Doubt("no mutant can be switched at run time");

  const [greeting] = await Promise.all(lanes.map((lane) => lane.worker.greeting()));
  const files = greeting?.targets ? await testFiles(job, greeting.targets, folder) : [""];
  const units: Unit[] = [];
  // Where the suite is one unit, one lane runs the control and the others warm up meanwhile.
  const rehearsals = greeting?.targets ? [] : lanes.slice(1).map(() => undefined);
  await share(lanes, [...files, ...rehearsals], async (file, lane) => {
    if (file === undefined) await rehearse(lane);
    else units.push(await control(file, lane, job.controlRuns));
  });

  const red = units.filter((unit) => !unit.isGreen);
  doubts.push(
    ...red.map(({ file }) => `${treePathOf(file, job) ?? "the suite"} fails in a worker with no mutant on`),
  );
  const elsewhere = new Set((await linesIn(trail)).map(Number));
  if (elsewhere.size > 0) doubts.push("some changed code runs in a child process, a thread or a preload");
  const isLoaded = ({ file }: Mutant): boolean =>
    units.some((unit) => unit.coverage.has(beaconOf(file, switched)));
  const charted = new Set(switched.filter((mutant) => !elsewhere.has(mutant.id) && isLoaded(mutant)));
  return { units, isCharted: (mutant) => red.length === 0 && charted.has(mutant) };
}

async function decideAll(
  job: FastJob,
  lanes: readonly Lane[],
  { units, isCharted }: Survey,
  result: FastResult,
): Promise<void> {
  const favourites = new Set((await favouritesOf(job)).map((file) => path.join(job.workspace.root, file)));
  const earlier = await recallKills(job);
  const kills: Kill[] = [];

  const decide = async (mutant: Mutant, lane: Lane): Promise<Fate | undefined> => {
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
      result.doubts.push(`${treePathOf(attempt.unit.file, job) ?? "the suite"} passes only some of the time`);
    }
    return isSure ? { kind: attempts.length > 0 ? "survived" : "uncovered" } : undefined;
  };

  await share(lanes, job.lines, async (line, lane) => {
    for (const mutant of line) {
      const fate = await decide(mutant, lane);
      if (fate) result.fates.set(mutant.id, fate);
      if (isAlive(fate) && !job.exhaustive) return;
    }
  });
  await rememberKills(job, kills);
}

function treePathOf(file: string, { workspace }: FastJob): string | undefined {
  return (path.isAbsolute(file) && path.relative(workspace.root, file)) || undefined;
}
