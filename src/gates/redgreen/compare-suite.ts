import type { TreeId } from "../../core/change.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { noticesCanary } from "../../testing/canary.ts";
import { hasRun, type TestSelection, withoutSteps } from "../../testing/runners/runner.ts";
import type { FileEdits } from "../../testing/session.ts";
import { obstacleIn } from "../../testing/suites/faults.ts";
import { runnerOf } from "../../testing/suites/find.ts";
import { describeSuite, type Suite, type SuiteRun } from "../../testing/suites/suite.ts";
import { testFilesUsing } from "../../testing/suites/test-files.ts";
import type { GateInput } from "../gate.ts";
import { splitChange, type WrittenTest } from "../split-change.ts";
import { compareRuns, type KnownFiles, type TestComparison } from "./compare-runs.ts";

export interface RedGreenInput extends GateInput, KnownFiles {
  /** The head's tests on the base's source. */
  reverted: TreeId;
  written: readonly WrittenTest[];
}

export interface SuiteComparison {
  comparisons: TestComparison[];
  gaps: string[];
}

/** Runs the tests that `touched` files hold or serve, with the change and without its source. */
export async function compareSuite(
  suite: Suite,
  touched: readonly string[],
  input: RedGreenInput,
): Promise<SuiteComparison> {
  const { change, context, reverted } = input;
  const files = await testFilesUsing(touched, suite, context.head, context);
  if (files?.length === 0) return { comparisons: [], gaps: [] };
  const written = input.written.filter(({ file }) => touched.includes(file));
  const isCollected = written.every(({ file }) => files?.includes(file) ?? true);
  const early =
    runnerOf(suite)?.choosesByName && isCollected ? await compareByName(suite, written, input) : undefined;
  if (early) return { comparisons: early, gaps: [] };
  const run = (tree: TreeId, how: string): Promise<SuiteRun> => runOn(tree, how, suite, { files }, input);

  const head = await run(change.tree, "with the change");
  const obstacle = obstacleIn(head, suite, context.config);
  if (obstacle) return { comparisons: [], gaps: [obstacle] };
  const base = await run(reverted, "on the source as it was");
  const baseObstacle = obstacleIn(base, suite, context.config);
  if (baseObstacle) return { comparisons: [], gaps: [`On the source as it was, ${baseObstacle}`] };
  const comparisons = compareRuns(head, base, written, input);

  const isIdle =
    written.length > 0 && comparisons.length > 0 && comparisons.every(({ onBase }) => onBase === "green");
  if (isIdle && (await loadsOtherCopy(suite, touched, { files }, head, input))) {
    const gap =
      `${describeSuite(suite)} does not notice broken source, so it may load an installed or built copy. ` +
      "Make it load the repository's.";
    return { comparisons: [], gaps: [gap] };
  }
  return { comparisons, gaps: [] };
}

/**
 * Where a choice of files runs much else, tests are chosen by name. The written tests settle the matter by themselves
 * if they all pass so with the change, and one is red without it.
 */
async function compareByName(
  suite: Suite,
  written: readonly WrittenTest[],
  input: RedGreenInput,
): Promise<TestComparison[] | undefined> {
  if (written.length === 0) return undefined;
  const selection = {
    files: [...new Set(written.map(({ file }) => file))],
    names: written.map(({ name }) => name),
    lean: true,
  };
  const head = await runOn(input.change.tree, "with the change", suite, selection, input);
  if (obstacleIn(head, suite, input.context.config) || !head.tests.some(hasRun)) return undefined;
  const base = await runOn(input.reverted, "on the source as it was", suite, selection, input);
  if (obstacleIn(base, suite, input.context.config)) return undefined;
  const comparisons = compareRuns(head, base, written, input);
  const isEachSeen = written.every((one) => comparisons.some(({ test }) => test === one));
  return isEachSeen && comparisons.some(({ onBase }) => onBase !== "green") ? comparisons : undefined;
}

function runOn(
  tree: TreeId,
  how: string,
  suite: Suite,
  select: TestSelection,
  { change, context }: RedGreenInput,
): Promise<SuiteRun> {
  const describe = (command: string): string => `running ${command} ${how}`;
  const onOldSource = tree !== change.tree && { pacedBy: change.tree, keepsFailures: true };
  const request = { tree, suite, select: { ...select, skipsChecks: true }, describe, ...onOldSource };
  return context.tests.run(request).then(withoutSteps);
}

/** Whether the tests import edited source, and yet do not notice when the copy of it cannot load. */
async function loadsOtherCopy(
  suite: Suite,
  touched: readonly string[],
  select: TestSelection,
  head: SuiteRun,
  { change, context }: RedGreenInput,
): Promise<boolean> {
  const loaded = (await loadImportGraph(context.head, context)).dependenciesOf(touched);
  const files = splitChange(change)
    .source.filter(({ path, status }) => status === "modified" && loaded.has(path))
    .map(({ path }) => path);
  if (files.length === 0) return false;
  await using session = await context.tests.open(change.tree, suite);
  context.progress(`running ${session.command} on broken source, as a control`);
  const timeoutMs =
    (await context.tests.limitFor({ tree: change.tree, suite, select })) ??
    context.config.test.timeout * 1000;
  const run = async (edits: FileEdits): Promise<SuiteRun> => {
    await session.edit(edits);
    return session.run({ select: { ...select, skipsChecks: true }, timeoutMs });
  };
  return !(await noticesCanary(await context.head.readAll(files), run, head));
}
