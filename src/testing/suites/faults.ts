import type { Config } from "../../config/config.ts";
import { listSome } from "../../core/text.ts";
import type { SuiteRun } from "./suite.ts";
import { describeSuite, type Suite } from "./suite.ts";

export const ADD_TESTS = "Add tests, or name the command that runs them in test.command.";

/** Why a run gave no result, with the remedy. */
export function faultIn(run: SuiteRun, suite: Suite, config: Config): string | undefined {
  const name = describeSuite(suite);
  switch (run.end) {
    case "timed-out":
      if (run.limitMs) {
        return (
          `${name} did not end within ${Math.round(run.limitMs / 1000)} s, far longer than it takes with the change. ` +
          "Look for a test that hangs. If it is only slow, raise test.timeout, with which this limit grows."
        );
      }
      return (
        `${name} did not end within ${config.test.timeout} s. ` +
        "A script in watch mode is a likely cause, as is a test that hangs. Make it run once and exit, or raise test.timeout."
      );
    case "out-of-memory":
      return `${name} ran out of memory at ${config.workspace.memory} MB. Look for a runaway test, or raise workspace.memory.`;
    case "too-much-output":
      return `${name} printed more than can be read. Look for a test that logs in a loop.`;
    case "signalled":
      return `${name} was ended by a signal. Run it yourself to see why.`;
    case "not-started":
      return `${name} could not be started: ${run.output}. Check test.command and test.cwd.`;
    case "exited":
      return run.unreadable && `${run.unreadable}. Run ${name} yourself to see why.`;
  }
}

/** The gap for changed files that no suite tests, if there are any. */
export function describeUncovered(files: readonly string[]): string[] {
  return files.length > 0 ? [`No test suite covers ${listSome(files)}. ${ADD_TESTS}`] : [];
}

export function describeMissingProgram(suite: Suite, program: string): string {
  const isManager = suite.script.startsWith(`${program} run `);
  const install = isManager ? `npm install --global ${program}` : suite.install;
  const remedy = install ? `Run "${install}".` : "Install it, or correct test.command.";
  return `${describeSuite(suite)} needs ${program}, which is not installed. ${remedy}`;
}

/** Why a run says nothing of the code: its program is missing, or it gave no result. */
export function obstacleIn(run: SuiteRun, suite: Suite, config: Config): string | undefined {
  return run.missing ? describeMissingProgram(suite, run.missing) : faultIn(run, suite, config);
}
