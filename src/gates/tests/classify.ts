import { groupBy } from "../../core/lists.ts";
import { hasFailed, hasRun, keyOf, type TestResult } from "../../testing/runners/runner.ts";
import type { SuiteRun } from "../../testing/suites/suite.ts";
import { isComplete } from "../../testing/suites/suite.ts";

export type FailureRule = "introduced" | "pre-existing" | "flaky" | "inconclusive";

export interface ClassifiedFailure {
  failure: TestResult;
  rule: FailureRule;
  /** For an inconclusive one, why. */
  doubt?: string;
  /** For an introduced one, what shows it, to follow "fails". Absent when it simply passes without the change. */
  evidence?: string;
  /** The same test at the base, if it ran there. */
  before?: TestResult;
  /** For a crash, how many fewer tests ran than at the base. */
  unrun?: number;
}

const OUTPUT_LINES = 40;

export const isWholeSuite = ({ file, name }: TestResult): boolean => file === undefined && name === "";

/** A run's results. The last is that of the suite as a whole, which has neither file nor name, and fails by crashing. */
export function resultsOf(run: SuiteRun): TestResult[] {
  const whole = { id: `${keyOf({ name: "" })}#0`, name: "" };
  if (!run.crashed || run.missing) return [...run.tests, { ...whole, status: "passed" }];
  const message = run.output.split("\n").slice(-OUTPUT_LINES).join("\n");
  return [...run.tests, { ...whole, status: "broken", message }];
}

/** The ids of what failed in a run. */
export function failedIn(run: SuiteRun): Set<string> {
  const failures = isComplete(run) ? resultsOf(run).filter(hasFailed) : [];
  return new Set(failures.map(({ id }) => id));
}

/** Rules on failures that did not come back when the whole suite ran again. */
export function classifyUnrepeated(failures: readonly TestResult[], rerun: SuiteRun): ClassifiedFailure[] {
  const statuses = new Map(resultsOf(rerun).map(({ id, status }) => [id, status]));
  return failures.map((failure) => {
    const status = statuses.get(failure.id);
    // A file that loads, or a hook that works, leaves no result of its own.
    const passed = status === "passed" || (status === undefined && !mayBeUnreached(failure, rerun));
    if (isComplete(rerun) && passed) return { failure, rule: "flaky" };
    return { failure, rule: "inconclusive", doubt: "the second run did not get as far" };
  });
}

/** Rules on failures that came back. `isRewritten` tells the test files that the change added or edited. */
export function classifyAgainstBase(
  failures: readonly TestResult[],
  head: SuiteRun,
  base: SuiteRun,
  isRewritten: (file: string | undefined) => boolean,
): ClassifiedFailure[] {
  if (!isComplete(base) || (base.missing && base.tests.every(({ isStep }) => isStep))) {
    return failures.map((failure) => ({
      failure,
      rule: "inconclusive",
      doubt: "the base's tests could not be run",
    }));
  }
  const atBase = groupBy(resultsOf(base), keyOf);
  const atHead = groupBy(resultsOf(head), keyOf);
  const excused = new Set<TestResult>();
  return failures.map((failure): ClassifiedFailure => {
    const namesakes = atBase.get(keyOf(failure)) ?? [];
    // Each old failure excuses one new one. Among tests of one name, only the message tells which.
    const isOnlyOne = namesakes.length === 1 && atHead.get(keyOf(failure))?.length === 1;
    const old = namesakes.find(
      (other) =>
        hasFailed(other) &&
        !excused.has(other) &&
        (isOnlyOne || normalizedMessage(other) === normalizedMessage(failure)),
    );
    if (old) {
      excused.add(old);
      return isWholeSuite(failure)
        ? classifyTwoCrashes(failure, head, base)
        : { failure, rule: "pre-existing", before: old };
    }
    if (namesakes.length === 0 && !isRewritten(failure.file) && mayBeUnreached(failure, base)) {
      return { failure, rule: "inconclusive", doubt: "the base's run did not get as far" };
    }
    const before = namesakes.find(({ status }) => status === "passed");
    return { failure, rule: "introduced", before, unrun: keptFromRunning(failure, head, base) };
  });
}

function keptFromRunning(failure: TestResult, head: SuiteRun, base: SuiteRun): number {
  if (failure.status !== "broken" && !failure.fatal) return 0;
  const scope = failure.fatal ? undefined : failure.file;
  const ranIn = ({ tests }: SuiteRun): number =>
    tests.filter((test) => hasRun(test) && (scope === undefined || test.file === scope)).length;
  return Math.max(0, ranIn(base) - ranIn(head));
}

/** Two crashes need not have one cause, so how far each run got decides. */
function classifyTwoCrashes(failure: TestResult, head: SuiteRun, base: SuiteRun): ClassifiedFailure {
  const ranNow = head.tests.filter(hasRun).length;
  const ranBefore = base.tests.filter(hasRun).length;
  if (ranNow === 0 && ranBefore > 0) return { failure, rule: "introduced" };
  if (ranNow >= ranBefore) return { failure, rule: "pre-existing" };
  return {
    failure,
    rule: "inconclusive",
    doubt: "it fails without the change too, but runs more tests first",
  };
}

function mayBeUnreached(failure: TestResult, run: SuiteRun): boolean {
  const ofFile = run.tests.filter(({ file }) => file === failure.file);
  const isCutShort = run.crashed && (failure.file === undefined || ofFile.length === 0);
  return isCutShort || ofFile.some(({ status }) => status === "broken");
}

/** A failure's message, less the stack frames and line numbers that any edit moves. */
export function normalizedMessage({ message = "" }: TestResult): string {
  return message
    .replace(/^\s*at[: ].*$/gm, "")
    .replace(/(\.\w+):\d+(:\d+)?/g, "$1")
    .trim();
}
