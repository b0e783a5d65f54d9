// A test that fails with and without the change is not thereby innocent. This looks at what else is known of it.
import { type Change, type ChangedFile, headLineOf, linesAt, linesIn } from "../../core/change.ts";
import { linesOf, listSome } from "../../core/text.ts";
import { isCommentLine } from "../../languages/blocks.ts";
import { effectsOf } from "../../languages/effects.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { escapePattern } from "../../projects/shell-words.ts";
import { withCanaryAt } from "../../testing/canary.ts";
import { declarationOf, ownNameOf, testsDeclaredIn } from "../../testing/declarations.ts";
import { hasRun, type TestResult, type TestSelection } from "../../testing/runners/runner.ts";
import { isComplete, type Suite, type SuiteRun } from "../../testing/suites/suite.ts";
import type { GateInput } from "../gate.ts";
import type { ClassifiedFailure } from "./classify.ts";
import { changedSourcesOf } from "./scope.ts";

const THROWN = /^(?:E +)?(?:\w+\.)*(\w+(?:Error|Exception))\b|^(panic): /m;
const FAILED_CHECK = /Assert|Expectation/;
const MENDS = /\b(fix(e[sd])?|mends?|repairs?|resolves?|unbreaks?|pass(es|ing)?|green)\b/i;
const DISCLAIMS = /\?$|n't\b|\b(not|ignore|leave|already|still|unrelated|known|later|separately)\b/i;
/** Each costs a run of the tests. */
const MOST_STATEMENTS = 10;
const COVERAGE_BUDGET_MS = 60_000;

/** Blames the change for a failure that it has made worse, or that it claims to mend. `rerun` is the head's second run. */
export async function reconsider(
  ruling: ClassifiedFailure,
  rerun: SuiteRun,
  gate: GateInput,
): Promise<ClassifiedFailure> {
  const { failure, rule, before } = ruling;
  if (rule !== "pre-existing" || !before || failure.isStep) return ruling;
  const blame = (evidence: string): ClassifiedFailure => ({ ...ruling, rule: "introduced", evidence });
  if (isNamedIn(claimsOf(gate.change), failure))
    return blame("as it does without this change, whose intent names it");
  if (isEdited(failure, gate.change)) return blame("as it does without this change, which edits it");

  const again = rerun.tests.find(({ id }) => id === failure.id);
  const worsening = howWorse(failure, before, gate.change);
  const isSteady = again !== undefined && howWorse(again, before, gate.change) === worsening;
  return worsening && isSteady && (await mayReach(failure, gate.change.files, gate))
    ? blame(worsening)
    : ruling;
}

/** A prompt or a pull request may name a test only to ask about it, or to say that it was failing already. */
function claimsOf({ intent, isIntentLogged }: Change): string {
  if (!isIntentLogged) return intent;
  const sentences = intent.split(/(?<=[.!?])\s|\n\n/);
  const isClaim = (words: string): boolean => MENDS.test(words) && !DISCLAIMS.test(words);
  return sentences.filter((sentence) => isClaim(sentence.replace(/"[^"]*"|`[^`]*`/g, ""))).join("\n");
}

/** A test called "parse" is named only by an intent that quotes it. */
function isNamedIn(intent: string, failure: TestResult): boolean {
  const name = ownNameOf(failure).replace(/\[.*\]$/s, "");
  const isDistinct = /^test_|^Test[A-Z_]|^test[A-Z]|\S+ \S+ \S/.test(name);
  const edge = isDistinct ? "(?:^|$|\\W)" : "[\"'`“”]";
  return name !== "" && new RegExp(edge + escapePattern(name) + edge, "i").test(intent);
}

function isEdited(failure: TestResult, { files }: Change): boolean {
  const file = files.find(({ path }) => path === failure.file);
  if (!file || failure.status === "broken") return false;
  const test = declarationOf(failure, testsDeclaredIn(file.path, file.after?.text));
  const old = testsDeclaredIn(file.path, file.before?.text);
  return test !== undefined && !old.some(({ fingerprint }) => fingerprint === test.fingerprint);
}

function howWorse(now: TestResult, before: TestResult, { files }: Change): string | undefined {
  const changed = files.find(({ path }) => path === now.file);
  const [line, oldLine] = [
    failingLineOf(now, now.file),
    failingLineOf(before, changed?.before?.path ?? now.file),
  ];
  const was = oldLine && changed ? headLineOf(changed, oldLine) : oldLine;
  if (line && was && line !== was) {
    return line < was ? `and now earlier than without this change, where it gets to line ${was}` : undefined;
  }
  // A call that used to throw, and now returns a wrong value, has got further.
  const [error, oldError] = [thrownIn(now), thrownIn(before)];
  if (!error || error === oldError) return undefined;
  return `and now with ${error}, where without this change it ${oldError ? `has ${oldError}` : "fails a check"}`;
}

/** The first line of the test itself that its stack trace goes through. */
function failingLineOf({ message = "", line = 0 }: TestResult, file: string | undefined): number | undefined {
  const name = file?.split("/").at(-1);
  if (!name) return undefined;
  const mentions = message.matchAll(
    new RegExp(`(?<![\\w.-])${escapePattern(name)}(?::|", line )(\\d+)`, "g"),
  );
  const lines = [...mentions].map(([, number]) => Number(number)).filter((number) => number >= line);
  if (lines.length === 0) return undefined;
  // With no line for the test, a helper above it is the likelier source of a second mention.
  return line ? Math.min(...lines) : Math.max(...lines);
}

/** The kind of error, unless it is only a check that failed. */
function thrownIn({ message = "" }: TestResult): string | undefined {
  const [, error, panic] = THROWN.exec(message) ?? [];
  return error && FAILED_CHECK.test(error) ? undefined : (error ?? (panic && "a panic"));
}

/** Every doubt counts as reaching. */
async function mayReach(
  { file }: TestResult,
  changed: readonly ChangedFile[],
  { context }: GateInput,
): Promise<boolean> {
  const paths = changed.filter((one) => effectsOf(one).includes("code")).map(({ path }) => path);
  const graph = await loadImportGraph(context.head, context);
  return (
    !file || ![file, ...paths].every((path) => graph.has(path)) || graph.possibleDependentsOf(paths).has(file)
  );
}

/** A test that fails anyway proves nothing of the changed code that it reaches. That is a gap, unless passing tests run it. */
export async function findUnprovenCode(
  failures: readonly TestResult[],
  { suite, run, select }: { suite: Suite; run: SuiteRun; select: TestSelection },
  gate: GateInput,
): Promise<string[]> {
  const reached: ChangedFile[] = [];
  const names = new Set<string>();
  for (const file of changedSourcesOf(suite, gate.change).filter((one) => changedCodeLines(one).length > 0)) {
    for (const failure of failures) {
      if (!(await mayReach(failure, [file], gate))) continue;
      names.add(`"${failure.name}"`);
      if (!reached.includes(file)) reached.push(file);
    }
  }
  if (reached.length === 0 || (await passingTestsRun(reached, { suite, run, select }, gate))) return [];
  return [
    `${listSome([...names])} ${names.size === 1 ? "fails" : "fail"} with and without this change, and may be all that tests the changed lines of ` +
      `${listSome(reached.map(({ path }) => path))}. Fix the failure, or cover those lines with a test that passes.`,
  ];
}

/** The lines that the change wrote, and those that follow code which it removed. */
function changedCodeLines({ hunks, before, after }: ChangedFile): number[] {
  const [old, now] = [linesOf(before?.text ?? ""), linesOf(after?.text ?? "")];
  const isCode = (text = ""): boolean => /\w/.test(text) && !isCommentLine(text);
  return hunks.flatMap(({ added, removed }) => {
    const written = linesIn(added).filter((line) => isCode(now[line - 1]));
    return written.length === 0 && linesAt(old, removed).some(isCode) ? [added.start] : written;
  });
}

/** Whether a canary before each changed statement makes a passing test fail. */
async function passingTestsRun(
  files: readonly ChangedFile[],
  { suite, run, select }: { suite: Suite; run: SuiteRun; select: TestSelection },
  { change, context }: GateInput,
): Promise<boolean> {
  const canaries = files.map((file) => {
    const texts = changedCodeLines(file).flatMap(
      (line) => withCanaryAt(file.path, file.after?.text ?? "", line) ?? [],
    );
    return [...new Set(texts)].map((text) => new Map([[file.path, text]]));
  });
  const passing = run.tests.filter((test) => hasRun(test) && test.status === "passed");
  const runs = canaries.flat().length;
  const isAffordable = runs <= MOST_STATEMENTS && runs * run.ms <= COVERAGE_BUDGET_MS;
  if (passing.length === 0 || !isAffordable || canaries.some(({ length }) => length === 0)) return false;

  await using session = await context.tests.open(change.tree, suite);
  context.progress("checking which changed lines the passing tests run");
  for (const edits of canaries.flat()) {
    await session.edit(edits);
    const broken = await session.run({ select, timeoutMs: context.config.test.timeout * 1000 });
    const stillPassing = new Set(
      broken.tests.filter(({ status }) => status === "passed").map(({ id }) => id),
    );
    if (!isComplete(broken) || broken.buildFailed || passing.every(({ id }) => stillPassing.has(id)))
      return false;
  }
  return true;
}
