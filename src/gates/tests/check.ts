import type { Observation } from "../../core/finding.ts";
import { count, listSome } from "../../core/text.ts";
import { hasFailed, hasRun } from "../../testing/runners/runner.ts";
import { ADD_TESTS, describeMissingProgram, faultIn } from "../../testing/suites/faults.ts";
import type { SuiteRun } from "../../testing/suites/suite.ts";
import { describeSuite, type Suite } from "../../testing/suites/suite.ts";
import type { GateInput } from "../gate.ts";
import { type ClassifiedFailure, isWholeSuite, resultsOf } from "./classify.ts";
import { describeFailures, installRemedy, suiteFinding } from "./findings.ts";
import { hasTestFiles } from "./scope.ts";
import { type SelectedTests, selectTests } from "./selection.ts";
import { runOnBase, triage } from "./triage.ts";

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
  gate: GateInput,
): Promise<SuiteCheck> {
  const { run, choice } = await firstRun(suite, gate);
  const check: SuiteCheck = { suite, run, choice, findings: [], gaps: [], faults: [] };
  const fault = faultIn(run, suite, gate.context.config);
  if (fault) return { ...check, faults: [fault] };

  const failures = resultsOf(run).filter(hasFailed);
  if (failures.length === 0 && !run.missing) {
    const ranTests = run.byExitCode || run.tests.some(hasRun);
    return ranTests ? check : { ...check, ...(await ranNothing(suite, baseSuite, run, gate)) };
  }
  const rulings = await triage({ suite, baseSuite, run, failures }, gate);
  const { gaps = [], faults = [] } = await leftUnchecked(suite, run, rulings, gate);
  return {
    ...check,
    findings: await describeFailures(rulings, suite, gate),
    gaps: run.missing ? [...gaps, describeMissingProgram(suite, run.missing)] : gaps,
    faults: [...faults, ...doubtsOf(suite, rulings)],
  };
}

/** A part of a suite may go wrong where the whole would not, as under a coverage threshold. Then the whole decides. */
async function firstRun(suite: Suite, gate: GateInput): Promise<{ run: SuiteRun; choice?: SelectedTests }> {
  const { change, context } = gate;
  const choice = await selectTests(suite, gate);
  if (choice) {
    const { files } = choice;
    const describe = (command: string): string => `running ${count(files.length, "file")} of ${command}`;
    const run = await context.tests.run({ tree: change.tree, suite, select: { files }, describe });
    if (run.end !== "exited" || (!run.crashed && run.tests.some(hasRun))) return { run, choice };
  }
  return { run: await context.tests.run({ tree: change.tree, suite }) };
}

/** The command succeeded, but that proves nothing. */
async function ranNothing(
  suite: Suite,
  baseSuite: Suite | undefined,
  run: SuiteRun,
  gate: GateInput,
): Promise<SuiteProblems> {
  const hasSkipped = run.tests.some(({ status }) => status === "skipped");
  const what = `${describeSuite(suite)} ${hasSkipped ? "skipped every test" : "ran no test"}`;
  if (!hasTestFiles(suite, await gate.context.head.paths()) && !hasSkipped) {
    return { gaps: [`${what}. ${ADD_TESTS}`] };
  }
  const base = baseSuite && (await runOnBase(baseSuite, gate));
  if (base && (base.tests.some(hasRun) || (base.byExitCode && base.end === "exited" && !base.crashed))) {
    const issue = `${what}, though tests run without this change.`;
    return { findings: [await suiteFinding(suite, gate, issue, "Make it run the tests again.")] };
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
  gate: GateInput,
): Promise<SuiteProblems> {
  const obstacles = rulings.filter(
    ({ rule, failure }) => rule === "pre-existing" && (failure.status === "broken" || failure.fatal),
  );
  if (obstacles.length === 0) return {};
  const name = describeSuite(suite);
  const install = obstacles.map(({ failure }) => installRemedy(failure)).find(Boolean);
  const remedy = install
    ? `${install} If git ignores that module, name it in workspace.include.`
    : await copyRemedy(suite, gate);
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

/** What to try when a suite cannot run here but may well run for the user. */
async function copyRemedy(suite: Suite, { change, context }: GateInput): Promise<string> {
  await using workspace = await context.workspaces.acquire({ tree: change.tree });
  const ignored = await workspace.missingIgnored();
  const candidates = ignored.length > 0 ? ` (perhaps ${listSome(ignored, 5)})` : "";
  const install = suite.origin === "package" ? ` with "${suite.install}"` : "";
  return (
    "It may fail only in Proofmark's copy, which has no ignored files: " +
    `name those that it needs in workspace.include${candidates}, or install its dependencies${install}.`
  );
}

function doubtsOf(suite: Suite, rulings: readonly ClassifiedFailure[]): string[] {
  const doubts = new Set(rulings.flatMap(({ doubt }) => doubt ?? []));
  return [...doubts].map(
    (doubt) =>
      `${describeSuite(suite)} fails, and the change may or may not be why: ${doubt}. Mend the failure and run again.`,
  );
}
