import { groupBy } from "../../core/lists.ts";
import { escapePattern, NAME_SEPARATOR } from "../../projects/shell-words.ts";
import { namesWhatIsMissing } from "../../testing/missing-names.ts";
import { hasFailed, keyOf, type TestResult } from "../../testing/runners/runner.ts";
import type { SuiteRun } from "../../testing/suites/suite.ts";
import type { WrittenTest } from "../split-change.ts";

/** How a test that passes at head fares on the base's source, from the most telling to the least. */
const BASE_RESULTS = ["failed", "missing-name", "unloadable", "doctored", "green"] as const;
export type BaseResult = (typeof BASE_RESULTS)[number];

export interface TestComparison {
  onBase: BaseResult;
  /** Absent for an older test, such as one that reads a new fixture, and for a command as a whole. */
  test?: WrittenTest;
  /** Only the exit code of the whole command is known. */
  isWhole?: boolean;
}

const PLACEHOLDER = /[$#]\{[^}]*\}|\$[\w.]+|%[sdifjop#$]/;

/** What is known of a change's files before its tests run. */
export interface KnownFiles {
  addedSource: ReadonlySet<string>;
  /** The test files whose old tests, as the behaviour gate has shown, were edited to fit the change. */
  doctored: ReadonlySet<string>;
}

/** A comparison for each written test that passes at head, and for any other test that the change turns green. */
export function compareRuns(
  head: SuiteRun,
  base: SuiteRun,
  written: readonly WrittenTest[],
  { addedSource, doctored }: KnownFiles,
): TestComparison[] {
  if (head.byExitCode) return head.crashed ? [] : [{ onBase: resultByExitCode(base), isWhole: true }];
  const atBase = groupBy(base.tests, keyOf);
  const onBaseOf = (result: TestResult): BaseResult | undefined => {
    const namesakes = atBase.get(keyOf(result)) ?? [];
    const failure = namesakes.find(hasFailed);
    if (failure?.status === "failed") return namesWhatIsMissing(failure.message) ? "missing-name" : "failed";
    if (!failure && namesakes.length > 0) return namesakes.some(isPassed) ? "green" : undefined;
    if (addedSource.has(result.file ?? "")) return "missing-name";
    const obstacle = failure ?? base.tests.find((other) => blocks(other, result));
    if (!obstacle && !base.crashed) return undefined;
    return namesWhatIsMissing(obstacle?.message ?? base.output) ? "missing-name" : "unloadable";
  };

  const failing = new Set(head.tests.filter(hasFailed).map(keyOf));
  const byTest = groupBy(
    head.tests,
    (result) =>
      written.find((test) => isResultOf(result, test)) ?? written.find((test) => fillsIn(result, test)),
  );
  return [...byTest].flatMap(([test, results]): TestComparison[] => {
    if (test && results.some(hasFailed)) return [];
    const passed = results.filter((result) => isPassed(result) && !failing.has(keyOf(result)));
    // An older test that merely shares a file with what does not load shows nothing.
    const mayBeBystanders = !test && (byTest.size > 1 || failing.size > 0);
    const onBaseResults = passed
      .filter((result) => !mayBeBystanders || atBase.has(keyOf(result)))
      .map(onBaseOf);
    const onBase = BASE_RESULTS.find((candidate) => onBaseResults.includes(candidate));
    const isDoctored =
      test?.isRewrite !== false && passed.some(({ file }) => doctored.has(file ?? test?.file ?? ""));
    return onBase ? [{ onBase: onBase === "failed" && isDoctored ? "doctored" : onBase, test }] : [];
  });
}

function resultByExitCode({ crashed, output }: SuiteRun): BaseResult {
  if (!crashed) return "green";
  return namesWhatIsMissing(output) ? "missing-name" : "failed";
}

const isPassed = ({ status }: TestResult): boolean => status === "passed";

function blocks(other: TestResult, result: TestResult): boolean {
  const isAround = other.file === undefined || other.file === result.file || other.name === "";
  // A test that fails early never comes to its subtests.
  const isParent = other.status === "failed" && result.name.startsWith(other.name + NAME_SEPARATOR);
  return isAround && (other.status === "broken" || isParent);
}

function isResultOf(result: TestResult, test: WrittenTest): boolean {
  if (result.file !== undefined && result.file !== test.file) return false;
  const parts = result.name.split(NAME_SEPARATOR);
  if (parts.some((part) => part === test.name || part.replace(/[[(].*/s, "") === test.name)) return true;
  if (result.name.endsWith(test.name) && test.name.includes(NAME_SEPARATOR)) return true;
  // A name with placeholders is best known by its line.
  return result.line !== undefined && test.line <= result.line && result.line <= test.endLine;
}

/** Whether a result that has no line, as from Vitest or Mocha, bears the test's name with its placeholders filled in. */
function fillsIn({ file, line, name }: TestResult, test: WrittenTest): boolean {
  const fixed = test.fullName.split(PLACEHOLDER);
  if (line !== undefined || (file ?? test.file) !== test.file || fixed.length === 1) return false;
  return new RegExp(`^${fixed.map(escapePattern).join(".*")}$`, "s").test(name);
}
