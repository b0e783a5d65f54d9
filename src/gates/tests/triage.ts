// Finds out, by running them again on both sides, whether the change is why tests fail.
import type { Change } from "../../core/change.ts";
import type { TestResult, TestSelection } from "../../testing/runners/runner.ts";
import { isComplete, type Suite, type SuiteRun } from "../../testing/suites/suite.ts";
import type { GateInput } from "../gate.ts";
import { type ClassifiedFailure, classifyAgainstBase, classifyUnrepeated, failedIn } from "./classify.ts";
import { reconsider } from "./old-failures.ts";

export interface FailedRun {
  suite: Suite;
  /** The suite as the base defines it, if it does. */
  baseSuite: Suite | undefined;
  run: SuiteRun;
  failures: readonly TestResult[];
}

/** The head's second run. */
export interface Rerun {
  run: SuiteRun;
  /** The files that ran, if not the whole suite. */
  files?: readonly string[];
  /** The failures that came back. */
  repeated: TestResult[];
}

const MOST_FILES_ALONE = 100;
/** How often a failure that did not come back is tried with the change, and then without it. */
const FURTHER_RUNS = { head: 4, base: 10 };
const FURTHER_RUNS_MS = 60_000;
/** A suite this quick runs whole each time, since one test can disturb another. */
const QUICK_MS = 5000;

/** The failing files run alone if that brings every failure back. Otherwise the whole suite runs. */
export async function rerunFailures(trial: FailedRun, gate: GateInput): Promise<Rerun> {
  const attempt = async (files?: readonly string[]): Promise<Rerun> => {
    const run = await rerunOnHead(trial.suite, gate, files);
    const failed = failedIn(run);
    return { run, files, repeated: trial.failures.filter(({ id }) => failed.has(id)) };
  };
  const files = filesToRerun(trial);
  const alone = files && (await attempt(files));
  return alone?.repeated.length === trial.failures.length ? alone : attempt();
}

export async function triage(trial: FailedRun, gate: GateInput, known?: Rerun): Promise<ClassifiedFailure[]> {
  if (trial.failures.length === 0) return [];
  const { run, files, repeated } = known ?? (await rerunFailures(trial, gate));
  const unrepeated = classifyUnrepeated(
    trial.failures.filter((failure) => !repeated.includes(failure)),
    run,
  );
  const steady = await compareWithBase({ ...trial, failures: repeated }, gate, files);
  return [
    ...(await blameIntermittent(unrepeated, trial, gate)),
    ...(await Promise.all(steady.map((ruling) => reconsider(ruling, run, gate)))),
  ];
}

/** A failure that comes back now and then with the change, and never without it, is the change's doing. */
async function blameIntermittent(
  rulings: ClassifiedFailure[],
  trial: FailedRun,
  gate: GateInput,
): Promise<ClassifiedFailure[]> {
  const { suite, baseSuite, run } = trial;
  const failures = rulings.filter(({ rule }) => rule === "flaky").map(({ failure }) => failure);
  const files = run.ms > QUICK_MS ? filesToRerun({ ...trial, failures }) : undefined;
  const onHead = await runUntilFailed(failures, FURTHER_RUNS.head, () => rerunOnHead(suite, gate, files));
  const onBase = baseSuite
    ? await runUntilFailed(onHead.failed, FURTHER_RUNS.base, () => runOnBase(baseSuite, gate, { files }))
    : { failed: [], runs: 0 };
  return rulings.map((ruling) => {
    if (!onHead.failed.includes(ruling.failure) || onBase.failed.includes(ruling.failure)) return ruling;
    const evidence = `now and then with this change, and never in ${onBase.runs} runs without it`;
    return {
      ...ruling,
      rule: "introduced",
      evidence: onBase.runs > 0 ? evidence : "now and then, and is new with this change",
    };
  });
}

/** Runs until each of the tests has failed once, or the runs or the time are used up. */
async function runUntilFailed(
  tests: readonly TestResult[],
  most: number,
  attempt: () => Promise<SuiteRun>,
): Promise<{ failed: TestResult[]; runs: number }> {
  const deadline = performance.now() + FURTHER_RUNS_MS;
  const seen = new Set<string>();
  let runs = 0;
  while (runs < most && performance.now() < deadline && !tests.every(({ id }) => seen.has(id))) {
    const run = await attempt();
    if (!isComplete(run)) break;
    for (const id of failedIn(run)) seen.add(id);
    runs += 1;
  }
  return { failed: tests.filter(({ id }) => seen.has(id)), runs };
}

function rerunOnHead(
  suite: Suite,
  { change, context }: GateInput,
  files?: readonly string[],
): Promise<SuiteRun> {
  const describe = (command: string): string => `rerunning ${files ? "the failures of " : ""}${command}`;
  return context.tests.run({ tree: change.tree, suite, select: { files }, fresh: true, describe });
}

/**
 * Runs the base, and gives its files the paths that they have at head. A failure may come from the state of the
 * machine, so by default the base runs now and is never recalled.
 */
export async function runOnBase(
  suite: Suite,
  { change, context }: GateInput,
  { files: atHead, skipsChecks, lean, fresh = true }: TestSelection & { fresh?: boolean } = {},
): Promise<SuiteRun> {
  const paths = await context.base.paths();
  const files = atHead?.map((file) => basePathOf(file, change)).filter((file) => paths.has(file));
  if (files?.length === 0) return NO_RUN;
  const describe = (command: string): string => `running ${command} without the change`;
  const select = { files, skipsChecks, lean };
  const run = await context.tests.run({ tree: change.base, suite, select, fresh, describe });
  return { ...run, tests: run.tests.map((test) => atHeadPath(test, change)) };
}

/** What the base makes of test files that it does not have. */
const NO_RUN: SuiteRun = {
  end: "exited",
  tests: [],
  runners: [],
  byExitCode: false,
  crashed: false,
  buildFailed: false,
  output: "",
  ms: 0,
};

/** With several runners in a script, there is no telling which takes which file. */
function filesToRerun({ run, failures }: FailedRun): string[] | undefined {
  const files = [...new Set(failures.map(({ file }) => file))];
  const canRunAlone = run.runners.length === 1 && files.length <= MOST_FILES_ALONE;
  return canRunAlone && files.every((file) => file !== undefined) ? files : undefined;
}

async function compareWithBase(
  { baseSuite, run, failures }: FailedRun,
  gate: GateInput,
  files?: readonly string[],
): Promise<ClassifiedFailure[]> {
  if (failures.length === 0 || !baseSuite)
    return failures.map((failure) => ({ failure, rule: "introduced" }));
  const base = await runOnBase(baseSuite, gate, { files });
  const rewritten = new Set(
    gate.change.files.filter(({ hunks }) => hunks.length > 0).map(({ path }) => path),
  );
  return classifyAgainstBase(failures, run, base, (file) => rewritten.has(file ?? ""));
}

function basePathOf(path: string, change: Change): string {
  return change.files.find((file) => file.path === path)?.before?.path ?? path;
}

function atHeadPath(test: TestResult, change: Change): TestResult {
  const file = change.files.find(({ before }) => test.file && before?.path === test.file)?.path;
  if (!file) return test;
  return { ...test, file, id: test.id.replace(JSON.stringify(test.file), () => JSON.stringify(file)) };
}
