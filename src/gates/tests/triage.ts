import type { Change } from "../../core/change.ts";
import type { TestResult } from "../../testing/runners/runner.ts";
import type { Suite, SuiteRun } from "../../testing/suites/suite.ts";
import type { GateInput } from "../gate.ts";
import { type ClassifiedFailure, classifyAgainstBase, classifyUnrepeated, failedIn } from "./classify.ts";

export interface FailedRun {
  suite: Suite;
  /** The suite as the base defines it, if it does. */
  baseSuite: Suite | undefined;
  run: SuiteRun;
  failures: readonly TestResult[];
}

const MOST_FILES_ALONE = 100;

/**
 * Reruns failures with the change and without it. The failing files run alone if that brings every failure back.
 * Otherwise the whole suite runs on both sides, since one test can break another.
 */
export async function triage(trial: FailedRun, gate: GateInput): Promise<ClassifiedFailure[]> {
  const { suite, failures } = trial;
  if (failures.length === 0) return [];
  const files = filesToRerun(trial);
  if (files) {
    const failedAlone = failedIn(await rerunOnHead(suite, gate, files));
    if (failures.every(({ id }) => failedAlone.has(id))) return compareWithBase(trial, gate, files);
  }
  const rerun = await rerunOnHead(suite, gate);
  const failedAgain = failedIn(rerun);
  const repeated = failures.filter(({ id }) => failedAgain.has(id));
  const unrepeated = failures.filter(({ id }) => !failedAgain.has(id));
  return [
    ...classifyUnrepeated(unrepeated, rerun),
    ...(await compareWithBase({ ...trial, failures: repeated }, gate)),
  ];
}

function rerunOnHead(
  suite: Suite,
  { change, context }: GateInput,
  files?: readonly string[],
): Promise<SuiteRun> {
  const describe = (command: string): string => `rerunning ${files ? "the failures of " : ""}${command}`;
  return context.tests.run({ tree: change.tree, suite, select: { files }, fresh: true, describe });
}

/** A failure may come from the state of the machine, so the base runs now and is never recalled. */
export function runOnBase(
  suite: Suite,
  { change, context }: GateInput,
  files?: readonly string[],
): Promise<SuiteRun> {
  const describe = (command: string): string => `running ${command} without the change`;
  return context.tests.run({ tree: change.base, suite, select: { files }, fresh: true, describe });
}

/** With several runners in a script, there is no telling which takes which file. */
function filesToRerun({ run, failures }: FailedRun): string[] | undefined {
  const files = [...new Set(failures.map(({ file }) => file))];
  const canRunAlone = run.runners.length === 1 && files.length <= MOST_FILES_ALONE;
  return canRunAlone && files.every((file) => file !== undefined) ? files : undefined;
}

async function compareWithBase(
  trial: FailedRun,
  gate: GateInput,
  files?: readonly string[],
): Promise<ClassifiedFailure[]> {
  const { baseSuite, run, failures } = trial;
  const { change, context } = gate;
  const basePaths = await context.base.paths();
  const baseFiles = files?.map((file) => basePathOf(file, change)).filter((file) => basePaths.has(file));
  if (failures.length === 0 || !baseSuite || baseFiles?.length === 0) {
    return failures.map((failure) => ({ failure, rule: "introduced" }));
  }
  const base = await runOnBase(baseSuite, gate, baseFiles);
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
