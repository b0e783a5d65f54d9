import { explanationOf } from "../../core/errors.ts";
import type { Observation } from "../../core/finding.ts";
import { clip, count, linesOf, listSome, squeeze } from "../../core/text.ts";
import { isWithin } from "../../platform/folders.ts";
import type { TestRequest } from "../../testing/executor.ts";
import { hasFailed, hasRun, type TestResult } from "../../testing/runners/runner.ts";
import { definitionOf } from "../../testing/suites/commands.ts";
import { ADD_TESTS, describeMissingProgram, faultIn } from "../../testing/suites/faults.ts";
import {
  describeSuite,
  hasPassed,
  isComplete,
  type Suite,
  type SuiteRun,
} from "../../testing/suites/suite.ts";
import { InstallError } from "../../workspace/workspace.ts";
import type { GateInput } from "../gate.ts";
import { type ClassifiedFailure, normalizedMessage, resultsOf } from "./classify.ts";
import {
  describeFailures,
  describeUncommitted,
  describeUninstallable,
  installRemedy,
  suiteFinding,
} from "./findings.ts";
import { findNeededFiles, findStandIn } from "./ignored-files.ts";
import { findLostTests } from "./lost-tests.ts";
import { findUnprovenCode } from "./old-failures.ts";
import { hasTestFiles } from "./scope.ts";
import { type SelectedTests, selectTests } from "./selection.ts";
import { runFirst } from "./shared-run.ts";
import { rerunFailures, runOnBase, triage } from "./triage.ts";

export interface SuiteCheck {
  suite: Suite;
  /** Its first run at head. Absent when only a former script was tried, or nothing could be installed. */
  run?: SuiteRun;
  /** The files that it was narrowed to. */
  choice?: SelectedTests;
  findings: Observation[];
  gaps: string[];
  faults: string[];
}

/** In a shard, `part` is the suite's files that fall to it. */
type SuiteInput = GateInput & { part?: readonly string[] };

interface FirstRun extends Pick<SuiteCheck, "choice"> {
  run: SuiteRun;
  /** The files that ran, if not the whole suite. */
  files?: readonly string[];
}

type SuiteProblems = Partial<Pick<SuiteCheck, "findings" | "gaps" | "faults">>;

export async function checkSuite(
  suite: Suite,
  baseSuite: Suite | undefined,
  gate: SuiteInput,
): Promise<SuiteCheck> {
  const environment = await gate.context.workspaces.environmentOf(gate.change.tree, suite);
  const unrun: SuiteCheck = { suite, findings: [], gaps: [], faults: [] };
  try {
    await environment.install();
  } catch (error) {
    if (!(error instanceof InstallError)) throw error;
    return { ...unrun, ...(await explainFailedInstall(error, baseSuite ?? suite, gate)) };
  }
  try {
    const reported = await runAndExplain(suite, baseSuite, gate);
    const check = (await tryVerbatim(reported, baseSuite, gate)) ?? reported;
    return { ...check, gaps: [...check.gaps, ...environment.gaps] };
  } catch (error) {
    if (!(error instanceof InstallError)) throw error;
    const fault = `${describeSuite(suite)} fails, and cannot be compared with the base, where ${explanationOf(error)}`;
    return { ...unrun, faults: [fault] };
  }
}

/** A package that does not exist, or a lock file left behind, is the change's fault if the base installs. */
async function explainFailedInstall(
  error: InstallError,
  baseSuite: Suite,
  { change, context }: GateInput,
): Promise<SuiteProblems> {
  const mayBeOfChange = ["no-such-package", "stale-lock"].includes(error.failure.kind);
  const base = await context.workspaces.environmentOf(change.base, baseSuite);
  const installs = (): Promise<boolean> =>
    base.install().then(
      () => true,
      () => false,
    );
  return mayBeOfChange && (await installs())
    ? { findings: [describeUninstallable(error)] }
    : { faults: [explanationOf(error)] };
}

/** An old or unusual runner may refuse our reporter. The project's own command, untouched, then decides if it can. */
async function tryVerbatim(
  { suite, run, faults }: SuiteCheck,
  baseSuite: Suite | undefined,
  gate: GateInput,
): Promise<SuiteCheck | undefined> {
  const hasBrokenDown = run?.end === "exited" && (run.crashed || run.unreadable) && !run.tests.some(hasRun);
  if (faults.length === 0 || !hasBrokenDown || run.runners.length === 0) return undefined;
  const verbatim = { isVerbatim: true };
  const check = await runAndExplain(
    { ...suite, ...verbatim },
    baseSuite && { ...baseSuite, ...verbatim },
    gate,
  );
  return check.faults.length === 0 ? check : undefined;
}

async function runAndExplain(
  suite: Suite,
  baseSuite: Suite | undefined,
  gate: SuiteInput,
): Promise<SuiteCheck> {
  const { run, choice, files } = await firstRun(suite, gate);
  const check: SuiteCheck = { suite, run, choice, findings: [], gaps: [], faults: [] };
  const fault = faultIn(run, suite, gate.context.config);
  const breakdown = baseSuite && (await blameBreakdown(suite, baseSuite, run, files, gate));
  if (breakdown) return { ...check, findings: [breakdown] };
  if (fault) return { ...check, faults: [fault] };

  const trial = { suite, baseSuite, run, failures: resultsOf(run).filter(hasFailed) };
  if (trial.failures.length === 0 && !run.missing && !hasRunTests(run)) {
    return { ...check, ...(await ranNothing(suite, baseSuite, run, gate)) };
  }
  const rerun = trial.failures.length > 0 ? await rerunFailures(trial, gate) : undefined;
  const ignored =
    rerun?.repeated.length &&
    (await findNeededFiles({ ...trial, failures: rerun.repeated }, rerun.files, gate));
  if (ignored) {
    if (ignored.uncommitted.length > 0)
      return { ...check, findings: await describeUncommitted(ignored, suite, gate) };
    await gate.context.tests.addIgnoredFiles(ignored.needed);
    return runAndExplain(suite, baseSuite, gate);
  }

  const rulings = await triage(trial, gate, rerun);
  const { gaps = [], faults = [] } = await leftUnchecked(suite, run, rulings, gate);
  const explained = {
    ...check,
    findings: await describeFailures(rulings, suite, gate),
    gaps: run.missing ? [...gaps, describeMissingProgram(suite, run.missing)] : gaps,
    faults: [...faults, ...doubtsOf(suite, rulings)],
  };
  const isDecided =
    run.missing || explained.faults.length > 0 || rulings.some(({ rule }) => rule === "introduced");
  if (isDecided) return explained;

  // Nothing blocks so far, so what remains is to see how much the tests that passed have shown.
  const select = { files: choice?.files };
  const old = rulings
    .filter(({ rule, failure }) => rule === "pre-existing" && hasRun(failure))
    .map(({ failure }) => failure);
  const lost = baseSuite && (await findLostTests({ suite, baseSuite, run, files }, gate));
  return {
    ...explained,
    findings: [...explained.findings, ...(lost?.findings ?? [])],
    gaps: [
      ...explained.gaps,
      ...(lost?.gaps ?? []),
      ...(await findUnprovenCode(old, { suite, run, select }, gate)),
      ...(await findStandIn(suite, run, select, gate)),
    ],
  };
}

export function hasRunTests(run: SuiteRun): boolean {
  return run.tests.some(hasRun) || (run.byExitCode && !run.missing);
}

/** A part of a suite may go wrong where the whole would not, as under a coverage threshold. Then the whole decides. */
async function firstRun(suite: Suite, gate: SuiteInput): Promise<FirstRun> {
  const { tree } = gate.change;
  const choice = suite.isVerbatim ? undefined : await selectTests(suite, gate);
  const requestFor = (files: readonly string[]): TestRequest => ({
    tree,
    suite,
    select: { files },
    describe: (command) => `running ${count(files.length, "file")} of ${command}`,
  });
  if (gate.part && !suite.isVerbatim) {
    // It records no calls, since those of a part must not pass for all that the tests make.
    const run = await gate.context.tests.run(requestFor(gate.part));
    // A test may fail only because a file that it relies on is in another shard.
    if (run.end === "timed-out" || (hasPassed(run) && run.tests.some(hasRun)))
      return { run, choice, files: gate.part };
  }
  if (choice) {
    const run = await runFirst(requestFor(choice.files), gate);
    if (run.end !== "exited" || (!run.crashed && run.tests.some(hasRun)))
      return { run, choice, files: choice.files };
  }
  return { run: await runFirst({ tree, suite }, gate) };
}

/** A suite that hangs, dies or lacks a program is the change's doing if it does no such thing on the base. */
async function blameBreakdown(
  suite: Suite,
  baseSuite: Suite,
  run: SuiteRun,
  files: readonly string[] | undefined,
  gate: GateInput,
): Promise<Observation | undefined> {
  const { timeout } = gate.context.config.test;
  const what = {
    exited: run.missing && `cannot find ${run.missing}`,
    "timed-out": `does not end within ${timeout} s`,
    "out-of-memory": "runs out of memory",
    "too-much-output": "prints without end",
    signalled: "is ended by a signal",
    "not-started": undefined,
  }[run.end];
  // A program that only a new script calls may simply not be installed on this machine.
  const isNewNeed = run.missing && definitionOf(suite) !== definitionOf(baseSuite);
  if (!what || isNewNeed) return undefined;
  const base = await runOnBase(baseSuite, gate, { files });
  // A base that only just made it shows a slow suite, and no hang.
  if (!isComplete(base) || base.missing || !hasRunTests(base) || base.ms > timeout * 500) return undefined;
  const suggestion = run.missing
    ? "Declare it as a dependency again."
    : "Look for a loop that no longer ends, or a promise that never settles.";
  return suiteFinding(
    suite,
    gate,
    `${describeSuite(suite)} ${what}, though it runs to its end without this change.`,
    suggestion,
  );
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

/** Old failures that keep tests from running could be hiding new ones, as could a step that now says something else. */
async function leftUnchecked(
  suite: Suite,
  run: SuiteRun,
  rulings: readonly ClassifiedFailure[],
  gate: GateInput,
): Promise<SuiteProblems> {
  const old = rulings.filter(({ rule }) => rule === "pre-existing");
  const gaps = old
    .filter(
      ({ failure, before }) =>
        failure.isStep && before && normalizedMessage(before) !== normalizedMessage(failure),
    )
    .map(
      ({ failure }) =>
        `"${failure.name}" fails without this change too, but says something else with it. Fix it, so that a new complaint shows.`,
    );
  const obstacles = old
    .map(({ failure }) => failure)
    .filter(({ status, fatal }) => status === "broken" || fatal);
  if (obstacles.length === 0) return { gaps };

  const name = describeSuite(suite);
  const remedy = await remedyFor(obstacles, suite, gate);
  if (!run.tests.some(hasRun)) {
    const how = run.byExitCode ? "gives no per-test results" : "runs no test";
    const problem = `${name} fails with and without this change and ${how}, so it checked nothing. ${remedy}`;
    // A broken package that only depends on the changed code must not leave every change without a verdict.
    const holdsChange = gate.change.files.some(({ path }) => isWithin(suite.dir, path));
    const isDependent = !holdsChange && suite.dependsOn.length > 0;
    return isDependent ? { gaps: [problem] } : { faults: [problem] };
  }
  const places = listSome([...new Set(obstacles.map(({ file }) => file ?? name))]);
  return {
    gaps: [
      ...gaps,
      `A failure outside the tests of ${places}, with and without this change, could hide a new one. ${remedy}`,
    ],
  };
}

/** What to do about failures that the ignored files did not put right. */
async function remedyFor(
  failures: readonly TestResult[],
  suite: Suite,
  { change, context }: GateInput,
): Promise<string> {
  const { tooLarge } = await context.tests.missingIgnored(change.tree, suite);
  const untried =
    tooLarge.length > 0 &&
    `If it needs ${listSome(tooLarge)}, which git ignores and which is too large to try, name that in workspace.include.`;
  const complaint = linesOf(failures[0]?.message ?? "").findLast((line) => /error|^go: /i.test(line));
  const cause = complaint ? `It says: "${clip(squeeze(complaint), 200)}". ` : "";
  return [failures.map(installRemedy).find(Boolean) ?? `${cause}Fix that failure first.`, untried]
    .filter(Boolean)
    .join(" ");
}

function doubtsOf(suite: Suite, rulings: readonly ClassifiedFailure[]): string[] {
  const doubts = new Set(rulings.flatMap(({ doubt }) => doubt ?? []));
  return [...doubts].map(
    (doubt) =>
      `${describeSuite(suite)} fails, and the change may or may not be why: ${doubt}. Fix the failure and run again.`,
  );
}
