import { clip } from "../../core/text.ts";
import { hasFailed, hasRun } from "../../testing/runners/runner.ts";
import { ADD_TESTS, describeMissingProgram, faultIn } from "../../testing/suites/faults.ts";
import type { SuiteRun } from "../../testing/suites/suite.ts";
import { describeSuite } from "../../testing/suites/suite.ts";
import { isGreen } from "./run-outcome.ts";
import { type MutationJob, UnusableSuiteError } from "./strategy.ts";

/** What a run without mutants shows to be in the way of trying any. */
export function baselineErrorIn(
  run: SuiteRun,
  { suite, context }: MutationJob,
): UnusableSuiteError | undefined {
  const fault = faultIn(run, suite, context.config);
  if (fault) return new UnusableSuiteError("baseline", fault);
  if (run.missing) return new UnusableSuiteError("lack", describeMissingProgram(suite, run.missing));
  const name = describeSuite(suite);
  if (!isGreen(run)) {
    const problem = `${name} fails without any mutant${firstFailureOf(run)}, so a failure would prove nothing.`;
    return new UnusableSuiteError("baseline", `${problem} Make it pass first.`);
  }
  if (run.byExitCode || run.tests.some(hasRun)) return undefined;
  return new UnusableSuiteError("lack", `${name} runs no test, so nothing could kill a mutant. ${ADD_TESTS}`);
}

export function flakySuite(run: SuiteRun, { suite }: MutationJob): UnusableSuiteError {
  return new UnusableSuiteError(
    "baseline",
    `${describeSuite(suite)} is flaky: it passed, then failed on the same code${firstFailureOf(run)}, so its failures prove nothing. ` +
      "Look for what varies between runs: time, order, randomness or files left behind.",
  );
}

export function failsOnCommentEdit({ suite }: MutationJob): UnusableSuiteError {
  return new UnusableSuiteError(
    "baseline",
    `${describeSuite(suite)} fails once a comment is added to the changed files, so its failures say nothing about mutants. ` +
      "Look for a flaky test, or for a check of the source's text, and leave that out of test.command.",
  );
}

function firstFailureOf({ tests }: SuiteRun): string {
  const failure = tests.find(hasFailed);
  const culprit = failure?.name || failure?.file;
  return culprit ? ` (${clip(culprit, 100)})` : "";
}
