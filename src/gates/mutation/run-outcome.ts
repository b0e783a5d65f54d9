import path from "node:path";
import { escapePattern } from "../../projects/shell-words.ts";
import { hasFailed, withoutSteps } from "../../testing/runners/runner.ts";
import type { SuiteRun } from "../../testing/suites/suite.ts";

/** A mutant that makes a branch unreachable lowers coverage, though no test has noticed it. */
const COVERAGE_TOO_LOW =
  /coverage.{0,80}(threshold|not met|not reached|less than)|threshold.{0,40}coverage|below the expected minimum coverage/i;

/** What tests say when another run of them holds a port, a socket or a lock. */
const CONTENTION = /EADDRINUSE|address already in use|database is locked/i;

/** How interpreters refuse a file, whose name stands at FILE. */
const REFUSALS = [
  String.raw`FILE.*(\n.*){0,4}\n(E|\W)*(Syntax|Indentation)Error`,
  "FILE.*syntax error|(Parse error|SyntaxError).*FILE",
].join("|");

export function isGreen(run: SuiteRun): boolean {
  if (run.end !== "exited" || run.missing || run.unreadable || withoutSteps(run).tests.some(hasFailed))
    return false;
  return !run.crashed || (run.tests.length > 0 && COVERAGE_TOO_LOW.test(run.output));
}

function hasFailedTest({ tests }: SuiteRun): boolean {
  return tests.some(({ status, name }) => status === "failed" && name !== "");
}

export function failsToCompile(run: SuiteRun, file: string): boolean {
  if (run.buildFailed) return true;
  if (run.end !== "exited" || hasFailedTest(run)) return false;
  const name = escapePattern(path.posix.basename(file));
  return new RegExp(REFUSALS.replaceAll("FILE", `\\b${name}`), "m").test(allSaidBy(run));
}

export function showsContention(run: SuiteRun): boolean {
  return CONTENTION.test(allSaidBy(run));
}

function allSaidBy({ output, tests }: SuiteRun): string {
  return [output, ...tests.flatMap(({ message }) => message ?? [])].join("\n");
}
