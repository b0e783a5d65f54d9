// Runs one suite's old tests on the new source and, only after a failure, the runs that tell what it means.

import type { NotCompared } from "../../../core/behaviour/witness.ts";
import type { TreeId } from "../../../core/change.ts";
import type { Observation } from "../../../core/finding.ts";
import { isWithin } from "../../../platform/folders.ts";
import { namesWhatIsMissing } from "../../../testing/missing-names.ts";
import { hasFailed, hasRun, keyOf, type TestResult } from "../../../testing/runners/runner.ts";
import { obstacleIn } from "../../../testing/suites/faults.ts";
import { describeSuite, isSameSuite, type Suite, type SuiteRun } from "../../../testing/suites/suite.ts";
import { testFilesUsing } from "../../../testing/suites/test-files.ts";
import type { GateInput } from "../../gate.ts";
import { splitChange, withOldSource } from "../../split-change.ts";
import type { TestEdit } from "./edits.ts";
import { describeOldTest, type OldTest } from "./old-test.ts";
import { findingsForSilenced, type SilencedTest } from "./silenced.ts";
import type { SourceDiff } from "./source-diff.ts";

export interface OldTestsInput extends GateInput {
  /** The base's tests on the head's source. */
  oldTree: TreeId;
  source: SourceDiff;
  /** The source is the same but for layout and names, so it cannot have broken a test. */
  isSourceKept: boolean;
}

/** An old test that passes on the base, and failed twice on the new source. */
export interface Regression extends OldTest {
  /**
   * As edited, it passes on both the old and the new source, and so do the others: all of them, or all but
   * those that use a new name.
   */
  hiddenBy?: "all-tests" | "comparable-tests";
  /** Only the exit code of the whole command is known. */
  isWhole: boolean;
}

export interface SuiteOutcome {
  ran: number;
  regressions: Regression[];
  /** The failures that the base has too, and that only an edit to the tests has ended. */
  silenced: Observation[];
  notCompared: NotCompared[];
  /** The edited files whose old tests all gave an answer. */
  answered: string[];
}

/** A run that says nothing of the code, with the reason and the remedy as its message. */
export class UnusableRun extends Error {}

type Files = readonly string[] | undefined;

export async function runSuite(
  suite: Suite,
  edits: readonly TestEdit[],
  input: OldTestsInput,
): Promise<SuiteOutcome> {
  const { change, context, oldTree, source, isSourceKept } = input;
  const outcome: SuiteOutcome = { ran: 0, regressions: [], silenced: [], notCompared: [], answered: [] };
  const paths = edits.map(({ file }) => file.before?.path ?? file.path);
  const files = await testFilesUsing(paths, suite, context.base, context);
  if (files?.length === 0) return outcome;
  const first = await run(oldTree, "with the old tests", { suite, files }, input);
  const failing = await Promise.all(
    first.filter(hasFailed).map((result) => describeOldTest(result, edits, input)),
  );

  const suspects: OldTest[] = [];
  for (const test of failing) {
    const reason = isSourceKept ? undefined : source.whyNotComparable(test);
    if (reason) outcome.notCompared.push({ file: test.file, name: test.result.name || test.file, reason });
    else if (test.result.status === "failed") suspects.push(test);
  }
  const repeated = await failAgain(suspects, { suite, files }, input);
  const ownFiles = narrow(files, repeated);
  const onBase =
    repeated.length > 0
      ? await run(change.base, "without the change", { suite, files: ownFiles }, input)
      : [];
  const [passedBefore, failedBefore] = [idsOf(onBase, "passed"), idsOf(onBase, "failed")];
  const regressed = isSourceKept ? [] : repeated.filter(({ result }) => passedBefore.has(result.id));
  // A whole command may have failed on anything, such as a linter's complaint about a test.
  const unfixed = repeated.filter(({ result }) => failedBefore.has(result.id) && result.id !== WHOLE);
  const judged = regressed.map(({ result }) => result);

  if (regressed.length + unfixed.length > 0) {
    const edited = await suiteAtHead(suite, edits, input);
    const selection = {
      suite: edited,
      files: await editedTestFiles(edited, [...regressed, ...unfixed], input),
    };
    const atHead = await run(change.tree, "with the change", selection, input);
    const stillFailing = new Set(atHead.filter(hasFailed).map(keyOf));
    const passesNow = ({ result }: OldTest): boolean => !stillFailing.has(keyOf(result));
    const onOldSource = regressed.some(passesNow)
      ? await run(
          await withOldSource(context.repository, change),
          "on the source as it was",
          { ...selection, keepsFailures: true },
          input,
        )
      : [];
    const silenced = await silencedAmong(unfixed, { asTheyWere: first, atHead }, selection, input);
    judged.push(...silenced.map(({ result }) => result));
    outcome.silenced = await findingsForSilenced(silenced, { suite: edited, edits }, input);
    outcome.regressions = regressed.map((test) => ({
      ...test,
      hiddenBy: passesNow(test) ? whatHides(test, atHead, onOldSource) : undefined,
      isWhole: test.result.id === WHOLE,
    }));
  }

  const open = failing.filter(({ result }) => !judged.includes(result)).map(({ result }) => result.file);
  const seen = first.filter(hasRun).map(({ file }) => file);
  const isAmong = (some: readonly (string | undefined)[], path: string | undefined): boolean =>
    some.includes(path) || some.includes(undefined);
  outcome.answered = edits
    .filter(({ file: { before } }) => isAmong(seen, before?.path) && !isAmong(open, before?.path))
    .map(({ file }) => file.path);
  return { ...outcome, ran: seen.length };
}

/** The test script is among the settings that may have been taken back. */
async function suiteAtHead(
  suite: Suite,
  edits: readonly TestEdit[],
  { change, context }: GateInput,
): Promise<Suite> {
  if (!edits.some(({ kind }) => kind === "settings")) return suite;
  return (await context.tests.suites(change.tree)).find((one) => isSameSuite(one, suite)) ?? suite;
}

interface Selection {
  suite: Suite;
  files: Files;
  fresh?: boolean;
  keepsFailures?: boolean;
}

/** The id of the result that stands for a command as a whole. */
const WHOLE = "whole";

async function run(
  tree: TreeId,
  how: string,
  { files, ...request }: Selection,
  { change, context }: GateInput,
): Promise<TestResult[]> {
  if (files?.length === 0) return [];
  const describe = (command: string): string => `running ${command} ${how}`;
  const { suite } = request;
  const pacedBy = tree === change.tree || tree === change.base ? undefined : change.tree;
  const select = { files, skipsChecks: true };
  const ended = await context.tests.run({ ...request, tree, select, pacedBy, describe });
  const obstacle = obstacleIn(ended, suite, context.config);
  if (obstacle) throw new UnusableRun(obstacle);
  return resultsOf(ended, suite);
}

/**
 * A crash after every test has run is no failure: old tests need not meet a threshold of coverage on new
 * code.
 */
function resultsOf(
  { tests: all, byExitCode, crashed, buildFailed, output }: SuiteRun,
  suite: Suite,
): TestResult[] {
  const tests = all.filter(({ isStep }) => !isStep);
  const whole = { id: WHOLE, name: describeSuite(suite), message: output };
  if (byExitCode && !buildFailed) return [{ ...whole, status: crashed ? "failed" : "passed" }];
  const isCutShort = crashed && !tests.some(hasFailed) && (buildFailed || !tests.some(hasRun));
  return isCutShort ? [...tests, { ...whole, status: "broken" }] : tests;
}

function idsOf(results: readonly TestResult[], wanted: TestResult["status"]): Set<string> {
  return new Set(results.filter(({ status }) => status === wanted).map(({ id }) => id));
}

/** The files of these tests, where each is known to be one that the runner takes. */
function narrow(files: Files, tests: readonly OldTest[]): Files {
  const own = new Set(tests.map(({ result }) => result.file));
  const chosen = files?.filter((file) => own.has(file));
  return chosen?.length === own.size ? chosen : files;
}

/** A test that fails in the very words in which it has failed twice before, for an earlier verdict, has done so. */
async function failAgain(
  tests: readonly OldTest[],
  { suite, files }: Selection,
  input: OldTestsInput,
): Promise<OldTest[]> {
  const { cache } = input.context;
  const cacheKeyOf = ({ result }: OldTest): unknown => [
    "failed twice",
    input.change.base,
    result.id,
    result.message,
  ];
  const known = await Promise.all(tests.map((test) => cache.get<boolean>(cacheKeyOf(test))));
  if (known.every(Boolean)) return [...tests];
  const selection = { suite, files: narrow(files, tests), fresh: true };
  const failed = idsOf(await run(input.oldTree, "with the old tests again", selection, input), "failed");
  const repeated = tests.filter(({ result }) => failed.has(result.id));
  await Promise.all(repeated.map((test) => cache.set(cacheKeyOf(test), true)));
  return repeated;
}

/**
 * The head's files of these tests, and all that the change wrote: a test anywhere may pin the new behaviour.
 */
async function editedTestFiles(
  suite: Suite,
  tests: readonly OldTest[],
  { change, context }: GateInput,
): Promise<Files> {
  const paths = await context.head.paths();
  const touched = [...splitChange(change).tests.map(({ path }) => path), ...tests.map(({ file }) => file)];
  const present = touched.filter((path) => paths.has(path) && isWithin(suite.dir, path));
  return testFilesUsing([...new Set(present)], suite, context.head, context);
}

async function silencedAmong(
  tests: readonly OldTest[],
  { asTheyWere, atHead }: Record<"asTheyWere" | "atHead", readonly TestResult[]>,
  selection: Selection,
  input: OldTestsInput,
): Promise<SilencedTest[]> {
  const failedAnyway = new Set(asTheyWere.filter(hasFailed).map(keyOf));
  const failing = new Set(atHead.filter(hasFailed).map(keyOf));
  const passing = passingKeysOf(atHead);
  // A test that seems to be gone may be failing under another name.
  const hasNewFailures = [...failing].some((key) => !failedAnyway.has(key));
  const silenced = tests
    .filter(({ result }) => !failing.has(keyOf(result)))
    .map((test) => ({ ...test, stillRuns: passing.has(keyOf(test.result)) }))
    .filter(({ stillRuns }) => stillRuns || !hasNewFailures);
  const isWorthARun = input.source.files.length > 0 && silenced.some(({ stillRuns }) => stillRuns);
  const unaided = passingKeysOf(isWorthARun ? await runWithoutSourceEdits(selection, input) : atHead);
  return silenced.map((test) => ({ ...test, passesOnOldSource: unaided.has(keyOf(test.result)) }));
}

function passingKeysOf(results: readonly TestResult[]): Set<string> {
  return new Set(results.filter(({ status }) => status === "passed").map(keyOf));
}

/** New files stay, since one may be a preload or a stand-in that the edited tests load. */
async function runWithoutSourceEdits(selection: Selection, input: OldTestsInput): Promise<TestResult[]> {
  const { change, context } = input;
  const files = change.files.filter(({ before }) => before);
  const tree = await withOldSource(context.repository, { ...change, files });
  return run(tree, "on the source as it was", { ...selection, keepsFailures: true }, input);
}

function whatHides(
  { result }: OldTest,
  atHead: readonly TestResult[],
  onOldSource: readonly TestResult[],
): Regression["hiddenBy"] {
  const passed = idsOf(onOldSource, "passed");
  const passedAtHead = idsOf(atHead, "passed");
  if ([...passedAtHead].every((id) => passed.has(id))) return "all-tests";
  const red = onOldSource.filter(hasFailed);
  const isRedForNames = red.length > 0 && red.every(({ message }) => namesWhatIsMissing(message));
  return isRedForNames && passed.has(result.id) ? "comparable-tests" : undefined;
}
