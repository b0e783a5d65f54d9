import type { Observation } from "../../core/finding.ts";
import { count, listSome } from "../../core/text.ts";
import { hasFailed, hasRun } from "../../testing/runners/runner.ts";
import { ADD_TESTS, describeMissingProgram, faultIn } from "../../testing/suites/faults.ts";
import type { SuiteRun } from "../../testing/suites/run.ts";
import { describeSuite, type Suite } from "../../testing/suites/suite.ts";
import type { Bench } from "./bench.ts";
import { type ClassifiedFailure, isWholeSuite, resultsOf } from "./classify.ts";
import { describeFailures, suiteFinding } from "./findings.ts";
import { hasTestFiles } from "./scope.ts";
import { type SelectedTests, selectTests } from "./selection.ts";
import { triage } from "./triage.ts";
import { installRemedy } from "./uninstalled.ts";

export interface SuiteCheck {
  suite: Suite;
  /** Its first run at head. Absent when only a former script was tried. */
  run?: SuiteRun;
  /** The files that it was narrowed to. */
  choice?: SelectedTests;
  findings: Observation[];
  gaps: string[];
  faults: string[];
}

type SuiteProblems = Partial<Pick<SuiteCheck, "findings" | "gaps" | "faults">>;

export async function checkSuite(
  suite: Suite,
  baseSuite: Suite | undefined,
  bench: Bench,
): Promise<SuiteCheck> {
  const { run, choice } = await firstRun(suite, bench);
  const check: SuiteCheck = { suite, run, choice, findings: [], gaps: [], faults: [] };
  const fault = faultIn(run, suite, bench.context.config);
  if (fault) return { ...check, faults: [fault] };

  const failures = resultsOf(run).filter(hasFailed);
  if (failures.length === 0 && !run.missing) {
    const ranTests = run.byExitCode || run.tests.some(hasRun);
    return ranTests ? check : { ...check, ...(await ranNothing(suite, baseSuite, run, bench)) };
  }
  const rulings = await triage({ suite, baseSuite, run, failures }, bench);
  const { gaps = [], faults = [] } = await leftUnchecked(suite, run, rulings, bench);
  return {
    ...check,
    findings: await describeFailures(rulings, suite, bench),
    gaps: run.missing ? [...gaps, describeMissingProgram(suite, run.missing)] : gaps,
    faults: [...faults, ...doubtsOf(suite, rulings)],
  };
}

/** A part of a suite may go wrong where the whole would not, as under a coverage threshold. Then the whole decides. */
async function firstRun(suite: Suite, bench: Bench): Promise<{ run: SuiteRun; choice?: SelectedTests }> {
  const choice = await selectTests(suite, bench);
  if (choice) {
    const run = await bench.atHead(suite, `running ${count(choice.files.length, "file")} of`, choice.files);
    if (run.end !== "exited" || (!run.crashed && run.tests.some(hasRun))) return { run, choice };
  }
  const run = await bench.atHead(suite, "running");
  bench.context.suiteRuns.set(describeSuite(suite), run);
  return { run };
}

/** The command succeeded, but that proves nothing. */
async function ranNothing(
  suite: Suite,
  baseSuite: Suite | undefined,
  run: SuiteRun,
  bench: Bench,
): Promise<SuiteProblems> {
  const what = `${describeSuite(suite)} ${run.tests.length > 0 ? "skipped every test" : "ran no test"}`;
  if (!hasTestFiles(suite, await bench.context.head.paths()) && run.tests.length === 0) {
    return { gaps: [`${what}. ${ADD_TESTS}`] };
  }
  const base = baseSuite && (await bench.atBase(baseSuite));
  if (base && (base.tests.some(hasRun) || (base.byExitCode && base.end === "exited" && !base.crashed))) {
    const issue = `${what}, though tests run without this change.`;
    return { findings: [await suiteFinding(suite, bench, issue, "Make it run the tests again.")] };
  }
  return {
    faults: [`${what}, so nothing was checked. Correct the script, or name another in test.command.`],
  };
}

/** Old failures that keep tests from running could be hiding new ones. */
async function leftUnchecked(
  suite: Suite,
  run: SuiteRun,
  rulings: readonly ClassifiedFailure[],
  bench: Bench,
): Promise<SuiteProblems> {
  const obstacles = rulings.filter(
    ({ rule, failure }) => rule === "pre-existing" && (failure.status === "broken" || failure.fatal),
  );
  if (obstacles.length === 0) return {};
  const name = describeSuite(suite);
  const install = obstacles.map(({ failure }) => installRemedy(failure)).find(Boolean);
  const remedy = install
    ? `${install} If git ignores that module, name it in workspace.include.`
    : await bench.copyRemedy(suite);
  if (!run.tests.some(hasRun)) {
    const how = run.byExitCode ? "gives no per-test results" : "runs no test";
    return {
      faults: [`${name} fails with and without this change and ${how}, so it checked nothing. ${remedy}`],
    };
  }
  const places = new Set(
    obstacles.map(({ failure }) => (isWholeSuite(failure) ? name : (failure.file ?? name))),
  );
  return {
    gaps: [
      `A failure outside the tests of ${listSome([...places])}, with and without this change, could hide a new one. ${remedy}`,
    ],
  };
}

function doubtsOf(suite: Suite, rulings: readonly ClassifiedFailure[]): string[] {
  const doubts = new Set(rulings.flatMap(({ doubt }) => doubt ?? []));
  return [...doubts].map(
    (doubt) =>
      `${describeSuite(suite)} fails, and the change may or may not be why: ${doubt}. Mend the failure and run again.`,
  );
}
