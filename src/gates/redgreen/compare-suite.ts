import type { Change, TreeId } from "../../core/change.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { revertIn } from "../../platform/git/compose.ts";
import { goTest } from "../../testing/runners/go.ts";
import { hasFailed, hasRun, type TestSelection } from "../../testing/runners/runner.ts";
import { describeMissingProgram, faultIn } from "../../testing/suites/faults.ts";
import { runSuite, type SuiteRun } from "../../testing/suites/run.ts";
import { describeSuite, nameIn, type Suite } from "../../testing/suites/suite.ts";
import { listTestFiles } from "../../testing/suites/test-files.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { GateContext } from "../gate.ts";
import { compareRuns, type TestComparison } from "./compare-runs.ts";
import { splitChange, type WrittenTest } from "./split-change.ts";

export interface RedGreenInput {
  change: Change;
  context: GateContext;
  workspace: Workspace;
  /** The head's tests on the base's source. */
  reverted: TreeId;
  written: readonly WrittenTest[];
  addedSource: ReadonlySet<string>;
}

export interface SuiteComparison {
  comparisons: TestComparison[];
  gaps: string[];
}

/** Runs the tests that `touched` files hold or serve, with the change and without its source. */
export async function compareSuite(
  suite: Suite,
  touched: readonly string[],
  trial: RedGreenInput,
): Promise<SuiteComparison> {
  const { change, context, reverted } = trial;
  const files = await filesToRun(suite, touched, context);
  if (files?.length === 0) return { comparisons: [], gaps: [] };
  const written = trial.written.filter(({ file }) => touched.includes(file));
  const isCollected = written.every(({ file }) => files?.includes(file));
  const early =
    suite.origin === goTest.name && isCollected ? await compareByName(suite, written, trial) : undefined;
  if (early) return { comparisons: early, gaps: [] };
  const run = (tree: TreeId, how: string): Promise<SuiteRun> => runOn(tree, how, suite, { files }, trial);

  const head =
    narrowed(context.suiteRuns.get(describeSuite(suite)), files) ??
    (await run(change.tree, "with the change"));
  const obstacle = obstacleIn(head, suite, context);
  if (obstacle) return { comparisons: [], gaps: [obstacle] };
  const base = await run(reverted, "on the source as it was");
  const baseObstacle = obstacleIn(base, suite, context);
  if (baseObstacle) return { comparisons: [], gaps: [`On the source as it was, ${baseObstacle}`] };
  const showings = compareRuns(head, base, written, trial.addedSource);

  const isIdle =
    written.length > 0 && showings.length > 0 && showings.every(({ onBase: colour }) => colour === "green");
  const canary = isIdle && (await canaryFor(touched, trial));
  if (canary && damageIn(await run(canary, "on broken source, as a control")) <= damageIn(base)) {
    const gap =
      `${describeSuite(suite)} does not notice broken source, so it may load an installed or built copy. ` +
      "Make it load the repository's.";
    return { comparisons: [], gaps: [gap] };
  }
  return { comparisons: showings, gaps: [] };
}

/**
 * Go's files share a package, so a choice of files runs much else. The written tests settle the matter by themselves
 * if they all pass so with the change, and one is red without it.
 */
async function compareByName(
  suite: Suite,
  written: readonly WrittenTest[],
  trial: RedGreenInput,
): Promise<TestComparison[] | undefined> {
  if (written.length === 0) return undefined;
  const selection = {
    files: [...new Set(written.map(({ file }) => file))],
    names: written.map(({ name }) => name),
  };
  const head = await runOn(trial.change.tree, "with the change", suite, selection, trial);
  if (obstacleIn(head, suite, trial.context) || !head.tests.some(hasRun)) return undefined;
  const base = await runOn(trial.reverted, "on the source as it was", suite, selection, trial);
  if (obstacleIn(base, suite, trial.context)) return undefined;
  const showings = compareRuns(head, base, written, trial.addedSource);
  const isEachSeen = written.every((one) => showings.some(({ test }) => test === one));
  return isEachSeen && showings.some(({ onBase: colour }) => colour !== "green") ? showings : undefined;
}

async function runOn(
  tree: TreeId,
  how: string,
  suite: Suite,
  selection: TestSelection,
  { context, workspace }: RedGreenInput,
): Promise<SuiteRun> {
  context.progress(`running ${nameIn(workspace, suite)} ${how}`);
  await workspace.checkout(tree);
  return runSuite(workspace, suite, { ...selection, timeoutMs: context.config.test.timeout * 1000 });
}

/** The head with the edited source that these tests import made unloadable, if they import any. */
async function canaryFor(
  tests: readonly string[],
  { change, context }: RedGreenInput,
): Promise<TreeId | undefined> {
  const loaded = (await loadImportGraph(context.head, context)).dependenciesOf(tests);
  const broken = splitChange(change)
    .source.filter(({ path, status }) => status === "modified" && loaded.has(path))
    .map(({ path }) => ({ path, text: "this is not code )(\n" }));
  return broken.length > 0 ? revertIn(context.repository, change, broken) : undefined;
}

/** Grows with each failure, and with each test that did not run. */
function damageIn({ tests, crashed }: SuiteRun): number {
  return tests.filter(hasFailed).length + Number(crashed) - tests.filter(hasRun).length;
}

/** Undefined for the whole suite: any test may read a fixture. */
async function filesToRun(
  suite: Suite,
  touched: readonly string[],
  context: GateContext,
): Promise<string[] | undefined> {
  const collected = await listTestFiles(suite, context.head);
  if (!collected) return undefined;
  const graph = await loadImportGraph(context.head, context);
  const isKnown = (file: string): boolean => collected.includes(file) || graph.importersOf(file).length > 0;
  if (!touched.every(isKnown)) return undefined;
  const users = graph.dependentsOf(touched);
  return collected.filter((file) => users.has(file));
}

/** What a whole run says of some files, if its results name their files. */
function narrowed(whole: SuiteRun | undefined, files: readonly string[] | undefined): SuiteRun | undefined {
  if (!whole || !files) return whole;
  if (whole.tests.some(({ file }) => file === undefined)) return undefined;
  return { ...whole, tests: whole.tests.filter(({ file = "" }) => files.includes(file)) };
}

function obstacleIn(run: SuiteRun, suite: Suite, { config }: GateContext): string | undefined {
  return run.missing ? describeMissingProgram(suite, run.missing) : faultIn(run, suite, config);
}
