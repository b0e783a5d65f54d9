// Holds a run's results against the tests that are written, to see which files could have lost one.
import type { Change } from "../../core/change.ts";
import { groupBy, sumOf } from "../../core/lists.ts";
import { effectsOf } from "../../languages/effects.ts";
import { kindOf, partsOf } from "../../languages/nodes.ts";
import { parse } from "../../languages/parse.ts";
import { fixtureTablesIn } from "../../languages/python/tests.ts";
import { roleOf } from "../../languages/roles.ts";
import type { ParsedTest } from "../../languages/tests/dialect.ts";
import { isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { ownNameOf, testsDeclaredIn } from "../../testing/declarations.ts";
import { hasFailed, hasRun, type TestResult } from "../../testing/runners/runner.ts";
import type { Suite, SuiteRun } from "../../testing/suites/suite.ts";
import { listTestFiles } from "../../testing/suites/test-files.ts";
import type { GateInput } from "../gate.ts";
import { isNamedAsTest } from "./runner-settings.ts";
import { withoutSettledRustTests } from "./rust-tests.ts";
import { foldSubtests } from "./subtests.ts";

export interface CountedRun {
  suite: Suite;
  run: SuiteRun;
  /** The files that the run was narrowed to. */
  files: readonly string[] | undefined;
}

const MOST_FILES_ALONE = 100;
/** What a skip's condition may hold, besides numbers and signs, and still depend on the interpreter alone. */
const INTERPRETER_TERMS =
  /\b(sys\.(version_info|platform|implementation)|os\.name|platform\.\w+)(\.\w+)*|\b(not|and|or|in)\b|"[^"]*"|'[^']*'/g;
/** The one decorator whose cases are counted. Plug-ins have others, such as `parametrize_with_cases`. */
const COUNTED_DECORATOR = /^\s*@[\w.]*\bparametrize\(/;
/** Anywhere else, these add or drop cases that no test shows. */
const OTHER_SOURCES_OF_CASES = ["parametrize", "pytest_generate_tests", "pytest_collection_modifyitems"];

export const namesFiles = ({ tests }: SuiteRun): boolean => tests.some(({ file }) => file !== undefined);

/** The files of which only the base can tell whether all their tests ran. Undefined for the whole suite. */
export async function findDoubtfulFiles(
  { suite, run, files }: CountedRun,
  { change, context }: GateInput,
): Promise<string[] | undefined> {
  const results = run.tests.filter(({ isStep }) => !isStep);
  // A stream such as TAP ends with a count, so one that is cut short is a crash.
  if (!namesFiles(run)) return results.every(hasRun) ? [] : undefined;
  if (!results.every(({ file }) => file)) return undefined;
  const byFile = groupBy(results, ({ file = "" }) => file);
  const isTestFile = (file: string): boolean =>
    isWithin(suite.dir, file) && suite.tests(file) && roleOf(file) === "test";
  const listed = files ?? (await listTestFiles(suite, context.head));
  const expected = listed ?? [...(await context.head.paths())].filter(isTestFile);
  const keepsChoice = keepsChoiceOfFiles(change);
  const mayRepeat = keepsChoice && run.runners.includes("pytest") && (await repeatsByFixtures(context.head));
  const doubtful = [...(await context.head.readAll([...expected, ...byFile.keys()]))].flatMap(
    ([file, text]) => {
      const [declared, own] = foldSubtests(file, testsDeclaredIn(file, text), byFile.get(file) ?? []);
      // A page or a module has as many doctests as are written in it.
      const isDoctested = keepsChoice && declared.length === 0 && text.includes(">>> ") && own.every(hasRun);
      const [counted, given] = keepsChoice
        ? withoutSettledRustTests({ file, text }, [declared, own], change)
        : [declared, own];
      const isClear = isRewritten(file, change)
        ? hasAllReported(counted, given)
        : isAccountedFor(counted, given, mayRepeat);
      return isDoctested || isClear ? [] : file;
    },
  );
  if (doubtful.length === 0) return [];
  const canRunAlone =
    keepsChoice &&
    run.runners.length === 1 &&
    !results.some(hasFailed) &&
    doubtful.length < Math.min(byFile.size, MOST_FILES_ALONE) &&
    doubtful.every((file) => byFile.has(file) && (listed?.includes(file) ?? isNamedAsTest(file)));
  return canRunAlone ? doubtful : undefined;
}

/** Settings and helpers can keep a whole file from the runner, and then no result points to it. */
function keepsChoiceOfFiles({ files }: Change): boolean {
  return files.every(
    (file) => roleOf(file.path) === "source" || isNamedAsTest(file.path) || !effectsOf(file).includes("code"),
  );
}

/** Whether fixtures repeat some tests, and only by tables that are spelled out, with nothing else to add or drop a case. */
async function repeatsByFixtures(tree: Tree): Promise<boolean> {
  const mentions = await tree.grep(["params", ...OTHER_SOURCES_OF_CASES], ["*.py"]);
  const hidesCases = (line: string): boolean =>
    !COUNTED_DECORATOR.test(line) && OTHER_SOURCES_OF_CASES.some((word) => line.includes(word));
  if (mentions.some(({ text }) => hidesCases(text))) return false;
  const texts = await tree.readAll(new Set(mentions.map(({ file }) => file)));
  const tables = [...texts].flatMap(([path, text]) => {
    const parsed = text.includes("fixture") && parse({ path, blob: "", kind: "text", text });
    return parsed ? fixtureTablesIn(parsed).map((table) => ({ path, table })) : [];
  });
  return (
    tables.length > 0 &&
    tables.every(({ path, table }) => roleOf(path) === "test" && casesOf({ tables: [table] }) > 0)
  );
}

export function isRewritten(file: string, { files }: Change): boolean {
  return files.some(({ path, hunks }) => path === file && hunks.length > 0);
}

/** An edit of a file may change its cases and its skips, so all that it can lose is a test that is still written there. */
function hasAllReported(declared: readonly ParsedTest[], results: readonly TestResult[]): boolean {
  const reported = new Set(results.map(ownNameOf).flatMap((name) => [name, withoutCase(name)]));
  return declared.every(({ name }) => reported.has(name));
}

const withoutCase = (name: string): string => name.replace(/\[.*\]$/s, "");

/** Whether each written case gave its results, and ran unless its own file always excuses it. */
function isAccountedFor(
  declared: readonly ParsedTest[],
  results: readonly TestResult[],
  mayRepeat: boolean,
): boolean {
  const written = groupBy(declared, ({ name }) => name);
  const reported = groupBy(results, (result) =>
    written.has(ownNameOf(result)) ? ownNameOf(result) : withoutCase(ownNameOf(result)),
  );
  return (
    written.size === reported.size &&
    [...written].every(([name, namesakes]) => {
      const own = reported.get(name) ?? [];
      const times = own.length / sumOf(namesakes, casesOf);
      const isRepeated = mayRepeat && Number.isInteger(times) && own.some(({ name }) => name.endsWith("]"));
      const isExcused = (result: TestResult): boolean =>
        namesakes.every((test) => isAlwaysSkipped(test, result));
      return (times === 1 || isRepeated) && own.every((result) => hasRun(result) || isExcused(result));
    })
  );
}

/** NaN where a table is not spelled out, since it may then come from the changed source. */
function casesOf({ tables = [] }: Pick<ParsedTest, "tables">): number {
  return tables.reduce((product, table) => {
    const rows = partsOf(table);
    const isSpelledOut =
      /^(list|tuple|array)$/.test(kindOf(table)) && !rows.some((row) => /splat|spread/.test(kindOf(row)));
    return isSpelledOut ? product * rows.length : Number.NaN;
  }, 1);
}

/** A condition on the interpreter alone holds for the base too. Its reason shows that it is what skipped the test. */
function isAlwaysSkipped({ marks }: ParsedTest, { message }: TestResult): boolean {
  return marks.some(
    ({ kind, condition, node }) =>
      kind === "skip" &&
      (condition === undefined ||
        (message &&
          node.text().includes(message) &&
          !/[a-z]/i.test(condition.replace(INTERPRETER_TERMS, "")))),
  );
}
