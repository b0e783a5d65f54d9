// Runs an item's tests: with and without its work when it is built, and again on later trees.
import { codeTreesOf, type TreeId } from "../../core/change.ts";
import { explanationOf } from "../../core/errors.ts";
import { distinctBy, groupBy } from "../../core/lists.ts";
import type { GateContext } from "../../gates/gate.ts";
import { splitChange, withOldSource, writtenTests } from "../../gates/split-change.ts";
import { languageOf } from "../../languages/index.ts";
import { roleOf } from "../../languages/roles.ts";
import { contextFor, type PipelineRun } from "../../pipeline/run-gate.ts";
import { isWithin } from "../../platform/folders.ts";
import { Tree } from "../../platform/git/tree.ts";
import { testsDeclaredIn } from "../../testing/declarations.ts";
import { hasFailed, keyOf, type TestResult } from "../../testing/runners/runner.ts";
import { obstacleIn } from "../../testing/suites/faults.ts";
import type { Suite } from "../../testing/suites/suite.ts";
import { testFilesUsing } from "../../testing/suites/test-files.ts";
import { InstallError } from "../../workspace/workspace.ts";
import { isNamed, type NamedTest, type PassingTest } from "./criteria.ts";

export type TestStanding = "passes" | "fails" | "skipped" | "gone" | "not-run";

type Context = Omit<GateContext, "earlier">;
type Result = Pick<TestResult, "file" | "name" | "status">;

interface Selection {
  suite: Suite;
  /** The files of interest, and those to run for their sake. Without the latter, the whole suite runs. */
  wanted: readonly string[];
  files?: readonly string[];
}

interface Observed {
  results: Result[];
  /** Something failed, so a test with no result may just not have been reached. */
  isCutShort: boolean;
  /** Why a suite said nothing of the code, with the remedy. */
  obstacle?: string;
}

/** The tests that pass with a change, in its own files and wherever `names` are, and how each fared without it. */
export async function findPassingTests(
  run: PipelineRun,
  names: readonly string[],
): Promise<{ tests: PassingTest[]; obstacle?: string }> {
  const { change, repository } = run;
  const sides = splitChange(change);
  if (sides.source.length + sides.tests.length === 0) return { tests: [] };
  const edited = sides.tests.filter(({ after }) => after).map(({ path }) => path);
  const changed = [...new Set([...edited, ...writtenTests(sides).map(({ file }) => file)])];

  const context = contextFor(run, { gate: "tests", after: [] }, change, new Set());
  await using _tests = context.tests;
  const hasAll = (results: Result[]): boolean =>
    names.every((name) => results.some((one) => isNamed(one, name)));
  const { selections, results, obstacle } = await search(change.tree, changed, hasAll, context);
  const failing = new Set(results.filter(({ status }) => status !== "passed").map(keyOf));
  const passing = distinctBy(results, keyOf).filter((result) => result.name && !failing.has(keyOf(result)));
  if (obstacle || passing.length === 0) return { tests: [], obstacle };

  const without = await observe(await withOldSource(repository, change), selections, context, change.tree);
  const statuses = new Map(without.results.map((result) => [keyOf(result), result.status]));
  const isUnreached = (test: Result): boolean =>
    without.isCutShort && (statuses.get(keyOf(test)) ?? "broken") === "broken";
  // An old test that only shares a file with what does not load shows nothing of the change.
  const old = await passedOnBase(passing.filter(isUnreached), selections, context);
  const tests = passing.map((test) => ({
    file: test.file,
    name: test.name,
    failedBefore: statuses.get(keyOf(test)) === "failed" || (isUnreached(test) && !old.has(keyOf(test))),
    isInChangedFile: changed.includes(test.file ?? ""),
  }));
  return { tests };
}

/** How each of these tests fares on the head of `run`. One that has moved to another file is followed. */
export async function rerunTests(
  run: PipelineRun,
  tests: readonly NamedTest[],
): Promise<{ standingOf(test: NamedTest): TestStanding; obstacle?: string }> {
  const context = contextFor(run, { gate: "tests", after: [] }, run.change, new Set());
  await using _tests = context.tests;
  const paths = await run.head.paths();
  const files = [...new Set(tests.flatMap(({ file = "" }) => (paths.has(file) ? file : [])))];
  const hasAll = (results: Result[]): boolean => tests.every((test) => resultsOf(test, results).length > 0);
  const { results, isCutShort, obstacle } = await search(
    codeTreesOf(run.change).tree,
    files,
    hasAll,
    context,
  );
  const standingOf = (test: NamedTest): TestStanding => {
    const own = resultsOf(test, results);
    if (own.some(({ status }) => status === "failed" || status === "broken")) return "fails";
    if (own.length > 0) return own.some(({ status }) => status === "passed") ? "passes" : "skipped";
    if (obstacle) return "not-run";
    return isCutShort && (test.file === undefined || paths.has(test.file)) ? "fails" : "gone";
  };
  return { standingOf, obstacle };
}

function resultsOf(test: NamedTest, results: readonly Result[]): Result[] {
  const inPlace = results.filter(({ file }) => file === test.file);
  return (inPlace.length > 0 ? inPlace : results).filter(({ name }) => name === test.name);
}

/** Runs the tests of these files and, only if that is not enough, every test. */
async function search(
  tree: TreeId,
  wanted: readonly string[],
  isEnough: (results: Result[]) => boolean,
  context: Context,
): Promise<Observed & { selections: Selection[] }> {
  const suites = await context.tests.suites(tree);
  const suiteOf = (file: string): Suite | undefined =>
    suites.findLast((suite) => isWithin(suite.dir, file) && (suite.tests(file) || !languageOf(file)));
  const bySuite = groupBy(wanted, suiteOf);
  const narrow: Selection[] = [];
  for (const [suite, own] of bySuite) {
    const files = suite && (await testFilesUsing(own, suite, context.head, context));
    if (suite && files?.length !== 0) narrow.push({ suite, wanted: own, files });
  }
  const found = await observe(tree, narrow, context);
  if (found.obstacle || (found.results.length > 0 && isEnough(found.results)))
    return { ...found, selections: narrow };
  const whole = suites.map((suite) => ({ suite, wanted: bySuite.get(suite) ?? [] }));
  return { ...(await observe(tree, whole, context)), selections: whole };
}

/** With `pacedBy`, the tree is one on which failures are expected. */
async function observe(
  tree: TreeId,
  selections: readonly Selection[],
  context: Context,
  pacedBy?: TreeId,
): Promise<Observed> {
  const observed: Observed = { results: [], isCutShort: false };
  for (const { suite, wanted, files } of selections) {
    try {
      const run = await context.tests.run({
        tree,
        suite,
        select: { files },
        pacedBy,
        keepsFailures: !!pacedBy,
      });
      const obstacle = obstacleIn(run, suite, context.config);
      const tests = run.tests.filter(({ isStep }) => !isStep);
      const hasBroken = run.crashed || obstacle !== undefined;
      const status = hasBroken ? "broken" : "passed";
      const declared = run.byExitCode && !obstacle ? await declaredIn(tree, wanted, context) : [];
      observed.results.push(...tests, ...declared.map((test) => ({ ...test, status }) as const));
      observed.isCutShort ||= hasBroken || tests.some(hasFailed);
      observed.obstacle ??= obstacle;
    } catch (error) {
      if (!(error instanceof InstallError)) throw error;
      observed.obstacle ??= explanationOf(error);
    }
  }
  return observed;
}

/** Where a command names no tests, its exit code speaks for those that are written. A file of no known form is one. */
async function declaredIn(
  tree: TreeId,
  files: readonly string[],
  { repository }: Context,
): Promise<Omit<Result, "status">[]> {
  const texts = await new Tree(repository, tree).readAll(files);
  return [...texts].flatMap(([file, text]) => {
    const names = testsDeclaredIn(file, text).map(({ fullName }) => fullName);
    return (names.length === 0 && roleOf(file) === "test" ? [file] : names).map((name) => ({ file, name }));
  });
}

/** The keys of the tests that passed before the change. It runs nothing if these are all in new files. */
async function passedOnBase(
  tests: readonly Result[],
  selections: readonly Selection[],
  context: Context,
): Promise<Set<string>> {
  const paths = await context.base.paths();
  if (tests.every(({ file }) => file !== undefined && !paths.has(file))) return new Set();
  const existing = selections
    .map((selection) => ({ ...selection, files: selection.files?.filter((file) => paths.has(file)) }))
    .filter(({ files }) => files?.length !== 0);
  const { results } = await observe(context.base.id, existing, context);
  return new Set(results.filter(({ status }) => status === "passed").map(keyOf));
}
