import { type GateResult, skipped } from "../../core/gates.ts";
import { sumOf } from "../../core/lists.ts";
import { count } from "../../core/text.ts";
import { isWithin } from "../../platform/folders.ts";
import { hasRun } from "../../testing/runners/runner.ts";
import { describeUncovered } from "../../testing/suites/faults.ts";
import type { Suite } from "../../testing/suites/suite.ts";
import { findStaleBuilds } from "../../workspace/builds/own-output.ts";
import type { Gate, GateInput } from "../gate.ts";
import { checkSuite, type SuiteCheck } from "./check.ts";
import { groupByCause } from "./grouping.ts";
import { affectedSuites, type SuitePair, uncoveredSources } from "./scope.ts";
import { checkScriptChange } from "./script-change.ts";
import { findUntested } from "./untested.ts";
import { checkVariants, describeUncompiled } from "./variants.ts";

/** Runs the test suites that a change can affect, and blocks on the failures that it introduced. */
export const tests: Gate = async (change, context) => {
  const [atHead, atBase] = await Promise.all([
    context.tests.suites(change.tree),
    context.tests.suites(change.base),
  ]);
  const pairs = affectedSuites(change, atHead, atBase, await context.head.paths());
  const gaps = describeUncovered(uncoveredSources(change, atHead));
  if (pairs.length === 0) {
    return gaps.length > 0 ? { findings: [], gaps } : skipped("The change affects no test suite.");
  }
  gaps.push(...(await staleBuildsOf(pairs, { change, context })));
  const checks = await checkAll(pairs, { change, context });
  gaps.push(...(await describeUncompiled(change, checks, context.head)));
  const result = combine(checks, gaps);
  const untested = await findUntested(change, checks, context);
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

/** Only `workspace.include` can bring an old build into the copy. */
async function staleBuildsOf(
  pairs: readonly SuitePair[],
  { change, context }: GateInput,
): Promise<Set<string>> {
  if (context.config.workspace.include.length === 0) return new Set();
  await using workspace = await context.workspaces.acquire({ tree: change.tree });
  const builds = pairs.flatMap(({ head }) => head?.builds ?? []);
  return new Set(findStaleBuilds(builds, change, workspace));
}

async function checkAll(pairs: readonly SuitePair[], gate: GateInput): Promise<SuiteCheck[]> {
  const checks: SuiteCheck[] = [];
  for (const { head, base } of pairs) {
    if (head && !checks.some((earlier) => hasCovered(earlier, head))) {
      const check = await checkSuite(head, base, gate);
      checks.push(check, ...(await checkVariants(check, base, gate)));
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
  const parts = [
    amounts.ran > 0 && count(amounts.ran, "test"),
    amounts.skipped > 0 && `${amounts.skipped} skipped`,
    amounts.commands > 0 && `${count(amounts.commands, "command")} by exit code`,
    chosen > 0 && `${chosen} of ${count(outOf, "test file")} chosen`,
  ];
  return parts.filter(Boolean).join(", ") || undefined;
}
