// Holds a run's results against the tests that are written, to see which files could have lost one.
import type { Change } from "../../core/change.ts";
import { groupBy, sumOf } from "../../core/lists.ts";
import { effectsOf } from "../../languages/effects.ts";
import { kindOf, partsOf } from "../../languages/nodes.ts";
import { roleOf } from "../../languages/roles.ts";
import type { ParsedTest } from "../../languages/tests/dialect.ts";
import { isWithin } from "../../platform/folders.ts";
import { ownNameOf, testsDeclaredIn } from "../../testing/declarations.ts";
import { hasFailed, hasRun, type TestResult } from "../../testing/runners/runner.ts";
import type { Suite, SuiteRun } from "../../testing/suites/suite.ts";
import { listTestFiles } from "../../testing/suites/test-files.ts";
import type { GateInput } from "../gate.ts";
import { isNamedAsTest } from "./runner-settings.ts";
import { withoutSettledRustTests } from "./rust-tests.ts";

export interface CountedRun {
  suite: Suite;
  run: SuiteRun;
  /** The files that the run was narrowed to. */
  files: readonly string[] | undefined;
}

const MOST_FILES_ALONE = 100;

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
  const doubtful = [...(await context.head.readAll([...expected, ...byFile.keys()]))].flatMap(
    ([file, text]) => {
      const [declared, own] = [testsDeclaredIn(file, text), byFile.get(file) ?? []];
      // A page or a module has as many doctests as are written in it.
      const isDoctested = keepsChoice && declared.length === 0 && text.includes(">>> ") && own.every(hasRun);
      const [counted, given] = keepsChoice
        ? withoutSettledRustTests(file, [declared, own], change)
        : [declared, own];
      return isDoctested || isAccountedFor(counted, given) ? [] : file;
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

/** Whether each written case gave one result, and ran unless its own file always excuses it. */
function isAccountedFor(declared: readonly ParsedTest[], results: readonly TestResult[]): boolean {
  const written = groupBy(declared, ({ name }) => name);
  const reported = groupBy(results, (result) =>
    written.has(ownNameOf(result)) ? ownNameOf(result) : ownNameOf(result).replace(/\[.*\]$/s, ""),
  );
  return (
    written.size === reported.size &&
    [...written].every(([name, namesakes]) => {
      const own = reported.get(name) ?? [];
      return (
        own.length === sumOf(namesakes, casesOf) && (own.every(hasRun) || namesakes.every(isAlwaysSkipped))
      );
    })
  );
}

/** NaN where a table is not spelled out, since it may then come from the changed source. */
function casesOf({ tables = [] }: ParsedTest): number {
  return tables.reduce((product, table) => {
    const rows = partsOf(table);
    const isSpelledOut =
      /^(list|tuple|array)$/.test(kindOf(table)) && !rows.some((row) => /splat|spread/.test(kindOf(row)));
    return isSpelledOut ? product * rows.length : Number.NaN;
  }, 1);
}

function isAlwaysSkipped({ marks }: ParsedTest): boolean {
  return marks.some(({ kind, condition }) => kind === "skip" && condition === undefined);
}
