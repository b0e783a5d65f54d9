import { clip } from "../../core/text.ts";
import { hasFailed, hasRun } from "../../tools/runners/runner.ts";
import { ADD_TESTS, faultIn, missingProgram } from "../../tools/suites/faults.ts";
import type { SuiteRun } from "../../tools/suites/run.ts";
import { nameOf } from "../../tools/suites/suite.ts";
import { isGreen } from "./general/outcome.ts";
import { type Job, Obstacle } from "./job.ts";

/** What a run without mutants shows to be in the way of trying any. */
export function obstacleIn(run: SuiteRun, { suite, context }: Job): Obstacle | undefined {
  const fault = faultIn(run, suite, context.config);
  if (fault) return new Obstacle("baseline", fault);
  if (run.missing) return new Obstacle("lack", missingProgram(suite, run.missing));
  const name = nameOf(suite);
  if (!isGreen(run)) {
    const problem = `${name} fails without any mutant${culpritOf(run)}, so a failure would prove nothing.`;
    return new Obstacle("baseline", `${problem} Make it pass first.`);
  }
  if (run.byExitCode || run.tests.some(hasRun)) return undefined;
  return new Obstacle("lack", `${name} runs no test, so nothing could kill a mutant. ${ADD_TESTS}`);
}

export function flaky(run: SuiteRun, { suite }: Job): Obstacle {
  return new Obstacle(
    "baseline",
    `${nameOf(suite)} is flaky: it passed, then failed on the same code${culpritOf(run)}, so its failures prove nothing. ` +
      "Look for what varies between runs: time, order, randomness or files left behind.",
  );
}

export function touchy({ suite }: Job): Obstacle {
  return new Obstacle(
    "baseline",
    `${nameOf(suite)} fails once a comment is added to the changed files, so its failures say nothing about mutants. ` +
      "Look for a flaky test, or for a check of the source's text, and leave that out of test.command.",
  );
}

function culpritOf({ tests }: SuiteRun): string {
  const failure = tests.find(hasFailed);
  const culprit = failure?.name || failure?.file;
  return culprit ? ` (${clip(culprit, 100)})` : "";
}
