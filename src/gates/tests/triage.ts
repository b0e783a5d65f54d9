import type { Change } from "../../core/change.ts";
import type { SuiteRun } from "../../testing/suites/run.ts";
import type { Suite } from "../../testing/suites/suite.ts";
import type { Bench } from "./bench.ts";
import {
  type ClassifiedFailure,
  classifyAgainstBase,
  classifyUnrepeated,
  failedIn,
  type Outcome,
} from "./classify.ts";

export interface FailedRun {
  suite: Suite;
  /** The suite as the base defines it, if it does. */
  baseSuite: Suite | undefined;
  run: SuiteRun;
  failures: readonly Outcome[];
}

const MOST_FILES_ALONE = 100;

/**
 * Reruns failures with the change and without it. The failing files run alone if that brings every failure back.
 * Otherwise the whole suite runs on both sides, since one test can break another.
 */
export async function triage(trial: FailedRun, bench: Bench): Promise<ClassifiedFailure[]> {
  const { suite, failures } = trial;
  if (failures.length === 0) return [];
  const files = filesToRerun(trial);
  if (files) {
    const failedAlone = failedIn(await bench.atHead(suite, "rerunning the failures of", files));
    if (failures.every(({ id }) => failedAlone.has(id))) return compareWithBase(trial, bench, files);
  }
  const rerun = await bench.atHead(suite, "rerunning");
  const failedAgain = failedIn(rerun);
  const repeated = failures.filter(({ id }) => failedAgain.has(id));
  const unrepeated = failures.filter(({ id }) => !failedAgain.has(id));
  return [
    ...classifyUnrepeated(unrepeated, rerun),
    ...(await compareWithBase({ ...trial, failures: repeated }, bench)),
  ];
}

/** With several runners in a script, there is no telling which takes which file. */
function filesToRerun({ run, failures }: FailedRun): string[] | undefined {
  const files = [...new Set(failures.map(({ file }) => file))];
  const canRunAlone = run.runners.length === 1 && files.length <= MOST_FILES_ALONE;
  return canRunAlone && files.every((file) => file !== undefined) ? files : undefined;
}

async function compareWithBase(
  trial: FailedRun,
  bench: Bench,
  files?: readonly string[],
): Promise<ClassifiedFailure[]> {
  const { baseSuite, run, failures } = trial;
  const { change, context } = bench;
  const basePaths = await context.base.paths();
  const baseFiles = files?.map((file) => basePathOf(file, change)).filter((file) => basePaths.has(file));
  if (failures.length === 0 || !baseSuite || baseFiles?.length === 0) {
    return failures.map((failure) => ({ failure, rule: "introduced" }));
  }
  const base = await bench.atBase(baseSuite, baseFiles);
  const tests = base.tests.map((test) => ({ ...test, file: test.file && headPathOf(test.file, change) }));
  const rewritten = new Set(change.files.filter(({ hunks }) => hunks.length > 0).map(({ path }) => path));
  return classifyAgainstBase(failures, run, { ...base, tests }, (file) => rewritten.has(file ?? ""));
}

function basePathOf(path: string, change: Change): string {
  return change.files.find((file) => file.path === path)?.before?.path ?? path;
}

function headPathOf(path: string, change: Change): string {
  return change.files.find((file) => file.before?.path === path)?.path ?? path;
}
