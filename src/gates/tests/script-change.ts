import type { Observation } from "../../core/finding.ts";
import { count, listSome } from "../../core/text.ts";
import { hasFailed, hasRun, keyOf, type TestResult } from "../../testing/runners/runner.ts";
import { definitionOf } from "../../testing/suites/commands.ts";
import type { SuiteRun } from "../../testing/suites/suite.ts";
import { describeSuite, isComplete, type Suite } from "../../testing/suites/suite.ts";
import type { GateInput } from "../gate.ts";
import type { SuiteCheck } from "./check.ts";
import { isWholeSuite, resultsOf } from "./classify.ts";
import { describeFailures } from "./findings.ts";
import { runOnBase, triage } from "./triage.ts";

/** A change must not pass by editing the test script, so the base's script is tried on the changed code too. */
export async function checkScriptChange(
  baseSuite: Suite,
  current: Suite | undefined,
  checks: readonly SuiteCheck[],
  gate: GateInput,
): Promise<SuiteCheck[]> {
  const former = { ...baseSuite, overridesScripts: true };
  if (current && definitionOf(current) === definitionOf(former)) return [];
  const run = await gate.context.tests.run({
    tree: gate.change.tree,
    suite: former,
    describe: (command) => `running the former ${command}`,
  });
  if (run.missing) return [];
  const withGap = (consequence: string, findings: Observation[] = []): SuiteCheck[] => {
    const edit = `The change ${current ? "edits" : "removes"} what ${describeSuite(former)} runs`;
    const gap = `${edit}, and ${consequence}. Restore the script unless that is intended.`;
    return [{ suite: former, findings, gaps: [gap], faults: [] }];
  };
  if (!isComplete(run)) {
    // A script that never ended, as in watch mode, is rightly replaced.
    return isComplete(await runOnBase(former, gate))
      ? withGap("the former script no longer runs to its end")
      : [];
  }
  if (run.byExitCode && (run.crashed || !current)) {
    return withGap(`the former script ${run.crashed ? "now fails" : "no longer runs"}`);
  }

  const currentRuns = checks.flatMap((check) => check.run ?? []);
  const dropped = resultsOf(run).filter(isDroppedFrom(currentRuns, run));
  if (dropped.length === 0) return [];

  const rulings = await triage(
    { suite: former, baseSuite: former, run, failures: dropped.filter(hasFailed) },
    gate,
  );
  const places = listSome([...new Set(dropped.map(({ file, name }) => file ?? name))]);
  const findings = await describeFailures(rulings, former, gate);
  return withGap(`${count(dropped.length, "test")} can no longer be seen to run (${places})`, findings);
}

/** Runners name tests differently, so after a move to another runner only files are compared. */
function isDroppedFrom(currentRuns: readonly SuiteRun[], former: SuiteRun): (test: TestResult) => boolean {
  const isSameRunner = currentRuns.some(({ runners }) =>
    runners.some((name) => former.runners.includes(name)),
  );
  const identify = (test: TestResult): string => (isSameRunner ? keyOf(test) : (test.file ?? test.name));
  const stillRun = new Set(
    currentRuns.flatMap(({ tests }) => tests.filter(({ status }) => status !== "skipped")).map(identify),
  );
  return (test) => !isWholeSuite(test) && hasRun(test) && !stillRun.has(identify(test));
}
