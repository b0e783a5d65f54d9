import path from "node:path";
import type { ChangedFile } from "../../core/change.ts";
import { type GateResult, skipped } from "../../core/gates.ts";
import { sumOf } from "../../core/lists.ts";
import { type Mask, maskAll, maskerFor } from "../../core/secrets/mask.ts";
import { count, listSome } from "../../core/text.ts";
import { filesBelow, statOf, textOf } from "../../platform/files.ts";
import { isWithin } from "../../platform/folders.ts";
import { hasRun } from "../../testing/runners/runner.ts";
import { describeUncovered } from "../../testing/suites/faults.ts";
import type { Suite } from "../../testing/suites/suite.ts";
import { findStaleBuilds } from "../../workspace/builds/own-output.ts";
import type { Gate, GateInput } from "../gate.ts";
import { checkSuite, hasRunTests, type SuiteCheck } from "./check.ts";
import { groupByCause } from "./grouping.ts";
import { affectedSuites, changedSourcesOf, hasTestFiles, uncoveredSources } from "./scope.ts";
import { checkScriptChange } from "./script-change.ts";
import { type TestShare, takeShare } from "./share.ts";
import { findUntested } from "./untested.ts";
import { checkVariants, describeUncompiled } from "./variants.ts";

const LARGEST_SETTINGS_FILE = 64 * 1024;
const MOST_SETTINGS_FILES = 200;

/** Runs the test suites that a change can affect, and blocks on the failures that it introduced. */
export const tests: Gate = async (change, context) => {
  const [atHead, atBase] = await Promise.all([
    context.tests.suites(change.tree),
    context.tests.suites(change.base),
  ]);
  const pairs = await affectedSuites(change, atHead, atBase, context.head);
  const gaps = describeUncovered(uncoveredSources(change, atHead));
  if (pairs.length === 0) {
    return gaps.length > 0 ? { findings: [], gaps } : skipped("The change affects no test suite.");
  }
  const share = context.share && (await takeShare(pairs, context.share, { change, context }));
  if (share?.pairs.length === 0)
    return { ...skipped("the other shards have all the tests"), work: share.accountOf([]) };
  const checks = await checkAll(share ?? { pairs }, { change, context });
  gaps.push(...(await describeUncompiled(change, checks, context.head)));
  gaps.push(...(await staleBuildsOf(checks, { change, context })));
  const result = {
    ...maskAll(combine(checks, gaps), maskerForIgnoredFiles(checks, context.repository.root)),
    unproven: await whyUnproven(checks, { change, context }),
    work: share?.accountOf(checks),
  };
  const untested = await findUntested(change, checks, context, share?.elsewhere);
  const wantsDrafts = context.config.test.draft === true && untested.findings.length > 0;
  const drafted = wantsDrafts
    ? await (await import("./drafts.ts")).withDrafts(untested.findings, change, context)
    : undefined;
  return {
    ...result,
    waiting: drafted?.waiting,
    provisional: result.provisional || wantsDrafts,
    findings: [...result.findings, ...(drafted ?? untested).findings],
    gaps: [...(result.gaps ?? []), ...untested.gaps],
  };
};

/** Only an ignored folder can bring an old build into the copy. */
async function staleBuildsOf(
  checks: readonly SuiteCheck[],
  { change, context }: GateInput,
): Promise<Set<string>> {
  const gaps = new Set<string>();
  for (const { suite } of checks.filter((check) => check.suite.builds && check.run?.ignoredFiles?.length)) {
    await using session = await context.tests.open(change.tree, suite);
    for (const gap of findStaleBuilds(suite.builds ?? [], change, session.workspace)) gaps.add(gap);
  }
  return gaps;
}

function ignoredFilesOf(checks: readonly SuiteCheck[]): string[] {
  return [...new Set(checks.flatMap(({ run }) => run?.ignoredFiles ?? []))];
}

/** A failing test may print a password that it read from `.env`. */
function maskerForIgnoredFiles(checks: readonly SuiteCheck[], root: string): Mask {
  const files = ignoredFilesOf(checks).flatMap((entry) => filesBelow(path.join(root, entry)));
  const small = files.filter((file) => (statOf(file)?.size ?? 0) <= LARGEST_SETTINGS_FILE);
  return maskerFor(small.slice(0, MOST_SETTINGS_FILES).map((file) => textOf(file) ?? ""));
}

/** Why the tree can have no receipt, if the tests that it has did not run. */
async function whyUnproven(
  checks: readonly SuiteCheck[],
  { change, context }: GateInput,
): Promise<string | undefined> {
  if (checks.some(({ findings }) => findings.some(({ rule }) => rule === "not-run"))) {
    return "tests that ran without the change did not run with it";
  }
  const paths = await context.head.paths();
  const sourcesOf = (some: readonly SuiteCheck[]): ChangedFile[] =>
    some.flatMap(({ suite }) => changedSourcesOf(suite, change));
  const tested = sourcesOf(checks.filter(({ run }) => run && hasRunTests(run)));
  const withTests = sourcesOf(checks.filter(({ suite }) => hasTestFiles(suite, paths)));
  return withTests.some((file) => !tested.includes(file))
    ? "the tests of the changed code did not run"
    : undefined;
}

async function checkAll(
  { pairs, parts }: Pick<TestShare, "pairs"> & Partial<TestShare>,
  gate: GateInput,
): Promise<SuiteCheck[]> {
  const checks: SuiteCheck[] = [];
  for (const { head, base } of pairs) {
    if (head && !checks.some((earlier) => hasCovered(earlier, head))) {
      const check = await checkSuite(head, base, { ...gate, part: parts?.get(head) });
      checks.push(check, ...(await checkVariants(check, base, gate)));
      // Its dependencies could not be installed.
      if (!check.run) continue;
    }
    if (base) checks.push(...(await checkScriptChange(base, head, checks, gate)));
  }
  return checks;
}

/** Whether a suite further out has already run this one's tests. */
function hasCovered({ suite: outer, run }: SuiteCheck, inner: Suite): boolean {
  if (!run || outer.origin !== inner.origin || !isWithin(outer.dir, inner.dir)) return false;
  return (
    outer.runsWorkspaces === true ||
    run.tests.some((test) => hasRun(test) && test.file && isWithin(inner.dir, test.file))
  );
}

function combine(checks: readonly SuiteCheck[], coverage: readonly string[]): GateResult {
  const findings = groupByCause(checks.flatMap((check) => check.findings));
  const gaps = checks.flatMap((check) => check.gaps);
  const faults = checks.flatMap((check) => check.faults);
  const runners = new Set(checks.flatMap(({ run }) => (run && !run.missing ? run.runners : [])));
  return {
    findings,
    gaps: [...gaps, ...coverage],
    faults,
    summary: summarise(checks),
    caveat: findings.some(({ rule }) => rule === "pre-existing")
      ? "some tests fail with and without this change"
      : undefined,
    tools: [...runners].map((name) => ({ name })),
    provisional: findings.length + gaps.length + faults.length > 0,
  };
}

function summarise(checks: readonly SuiteCheck[]): string | undefined {
  const runs = checks.flatMap(({ run }) => (run?.end === "exited" ? run : []));
  const results = runs.flatMap((run) => run.tests);
  const amounts = {
    ran: results.filter(hasRun).length,
    skipped: results.filter(({ status }) => status === "skipped").length,
    commands: runs.filter((run) => run.byExitCode && !run.missing).length,
  };
  const choices = checks.flatMap(({ choice }) => choice ?? []);
  const chosen = choices.flatMap(({ files }) => files).length;
  const outOf = sumOf(choices, (choice) => choice.outOf);
  const ignored = ignoredFilesOf(checks);
  const parts = [
    amounts.ran > 0 && count(amounts.ran, "test"),
    amounts.skipped > 0 && `${amounts.skipped} skipped`,
    amounts.commands > 0 && `${count(amounts.commands, "command")} by exit code`,
    chosen > 0 && `${chosen} of ${count(outOf, "test file")} chosen`,
    ignored.length > 0 && `with the ignored ${listSome(ignored)}`,
  ];
  return parts.filter(Boolean).join(", ") || undefined;
}
