import { headLineOf } from "../../../core/change.ts";
import { subtract } from "../../../core/lists.ts";
import { plainWordsIn } from "../../../core/words.ts";
import { isBenchmarkOrExample } from "../../../languages/roles.ts";
import type { TestAssertion } from "../../../languages/tests/assertions.ts";
import { calledIn, isLiteral, isWord, tokensOf } from "../../../languages/tests/tokens.ts";
import { assertionProblems, type EditedTest } from "./assertions.ts";
import type { ExternalCases } from "./external-cases.ts";
import { assertsNothing, type TestVersion } from "./inventory.ts";
import { keyOf, textOf } from "./moved-assertions.ts";
import { quote, type TestProblem } from "./rules.ts";
import { withoutErrorTypes } from "./source-changes.ts";

const MAX_CANDIDATES = 50;
const COMMON_VALUE = /^([012]|""|true|false|null|nil|none|undefined)$/i;
const SHELVES = /skip|disable|ignore|todo|pending|noop|^_/i;

interface DeletionContext extends Omit<EditedTest, "old" | "now"> {
  added: ReadonlySet<TestVersion>;
  externalCases: ExternalCases;
  /** Whether a test with the same code remains. */
  hasDuplicate(entry: TestVersion): boolean;
  /** The tests of the changed files that run at head. */
  remaining: readonly TestVersion[];
  /** The functions of the source that deleted tests called, and that no test calls now. */
  untested(): Promise<ReadonlySet<string>>;
}

/** What is wrong with a test's having gone. If a new test plainly took its place, that is the one at fault. */
export async function deletionProblems(
  old: TestVersion,
  context: DeletionContext,
): Promise<{ at: TestVersion; problems: TestProblem[] }> {
  const { moved, reasons, stated, added, externalCases, hasDuplicate, remaining } = context;
  const { live, tokens, assertions } = old.behaviour();
  const isMoved =
    live.length > 0
      ? live.every((assertion) => moved.has(assertion))
      : assertions.length > 0 || moved.testsUsing(tokens).length > 0;
  if (
    isMoved ||
    reasons.removesCodeOf(tokens) ||
    reasons.removesModuleOf(old.file.path) ||
    hasDuplicate(old) ||
    isMergedIntoTable(old, moved)
  ) {
    return { at: old, problems: [] };
  }
  const subjects = [...new Set(calledIn(live.length > 0 ? live.flatMap(({ actual }) => actual) : tokens))];
  const tables = moved.parameterisedTestsUsing(
    subjects.length > 0 ? subjects : live.flatMap(({ actual }) => actual.slice(-1)),
  );
  if (
    externalCases.generates(old, subjects) ||
    tables.slice(0, MAX_CANDIDATES).some((successor) => externalCases.feeds(successor, old))
  ) {
    return { at: old, problems: [] };
  }
  const related = [
    ...new Set(
      (subjects.length > 0 ? subjects : calledIn(tokens)).flatMap((name) =>
        moved.testsUsing([name]).slice(0, MAX_CANDIDATES),
      ),
    ),
  ];
  const neighbours = [...added].filter(({ file }) => file === old.file).slice(0, MAX_CANDIDATES);
  const now = [...neighbours, ...related].find((entry) => added.has(entry) && isRewriteOf(old, entry));
  if (now) return { at: now, problems: assertionProblems({ old, now, moved, reasons, stated }) };

  const losesWord = reasons.removesWordOf(withoutErrorTypes(tokens));
  const likeness = closestLikenessOf(old, remaining);
  if (likeness === "repeated" || (losesWord && (reasons.isDocumented || /deprecat/i.test(old.test.name))))
    return { at: old, problems: [] };

  const seemsObsolete =
    losesWord ||
    reasons.onlyRemoves(live.flatMap(({ expected }) => expected)) ||
    reasons.removesTopicOf(old.test.name);
  // It ran only in some settings, and a change that drops support for one makes it needless.
  const isRetired = stated.removesFeature && old.markers.some(({ condition }) => condition !== undefined);
  // Such a test can still fail by crashing, but only if the source changes.
  const isWeightless = stated.isAccount && assertsNothing(old);
  const isExplained =
    reasons.isRevert ||
    stated.explainsLossIn(old) ||
    (stated.isDescribed && (seemsObsolete || isRetired)) ||
    (stated.isAccount && (moved.isSuiteRewritten || keepsValuesOf(old, moved))) ||
    ((likeness === "nearly" || isWeightless) && !reasons.hasAny);
  const mayBeObsolete = seemsObsolete || stated.removesFeature || isWeightless;
  const mayBeReplaced =
    related.length > 0 ||
    neighbours.some(({ test }) => subjects.includes(test.name)) ||
    likeness === "nearly" ||
    stated.tidiesTests ||
    moved.isSuiteRewritten ||
    isHandedToWrapper(old) ||
    isBenchmarkOrExample(old.file.path);
  const plainLoss =
    isExplained || mayBeObsolete || mayBeReplaced ? undefined : await plainLossOf(old, context);
  const problem: TestProblem = {
    rule: "test-deleted",
    isCertain: plainLoss !== undefined && (!stated.prunesTests || isStillWritten(old)),
    isExplained: isExplained || (stated.prunesTests && plainLoss === undefined),
    what: plainLoss ?? "was deleted, and no test in the changed files checks quite the same",
    line: old.file.after ? headLineOf(old.file, old.test.line) : 0,
  };
  return { at: old, problems: [problem] };
}

/** How a test that nothing replaces is plainly lost. Otherwise another file may well check the same. */
async function plainLossOf(
  old: TestVersion,
  { reasons, untested }: DeletionContext,
): Promise<string | undefined> {
  if (isStillWritten(old))
    return "no longer runs: it is commented out, or no longer marked or named as a test";
  if (reasons.hasAny) return "was deleted in a change to the source, though the code that it tests remains";
  const names = await untested();
  const name = calledIn(old.behaviour().tokens).find((called) => names.has(called));
  return name && `was deleted, and no other test calls ${quote(name)}`;
}

/** To hide a failure, its inputs or its expected values have to go. Here one test with new checks has them all. */
function keepsValuesOf(old: TestVersion, moved: EditedTest["moved"]): boolean {
  const values = old.behaviour().tokens.filter(isLiteral);
  return (
    new Set(values.filter((value) => !COMMON_VALUE.test(value))).size > 1 &&
    moved.testsUsing(values).length > 0
  );
}

function isStillWritten({ file, test }: TestVersion): boolean {
  const lettersOf = (code = ""): string => code.replace(/\W/g, "");
  const body = lettersOf(test.body?.text());
  const timesIn = (text?: string): number => lettersOf(text).split(body).length;
  return body !== "" && timesIn(file.after?.text) >= timesIn(file.before?.text);
}

/** Whether its title and its code now go to a function that is not known, and that may well declare a test. */
function isHandedToWrapper(old: TestVersion): boolean {
  const { file, test, parsed } = old;
  const tokens = tokensOf(file.after?.text ?? "", parsed.language.commentSyntax);
  const at = tokens.indexOf(`"${test.name}"`);
  return tokens[at - 1] === "(" && !SHELVES.test(tokens[at - 2] ?? "") && isStillWritten(old);
}

/** Whether a test of its file does and demands all that this one did, or all but for one argument. */
function closestLikenessOf(
  old: TestVersion,
  remaining: readonly TestVersion[],
): "repeated" | "nearly" | undefined {
  const { live, tokens } = old.behaviour();
  if (live.length === 0) return undefined;
  const others = remaining.filter(({ file }) => file === old.file);
  const opensAlike = (other: TestVersion): boolean =>
    other.test.suites.join() === old.test.suites.join() &&
    textOf(other.behaviour().tokens).startsWith(textOf(tokens.slice(0, -1))) &&
    subtract(live, other.behaviour().live, keyOf).length === 0;
  if (others.some(opensAlike)) return "repeated";
  const differsLittle = (other: TestVersion): boolean => {
    const extra = subtract(tokens, other.behaviour().tokens, String);
    const isDemandedToo = subtract(live, other.behaviour().live, demandOf).length === 0;
    return extra.length <= 1 && extra.every(isLiteral) && isDemandedToo;
  };
  return others.some(differsLittle) ? "nearly" : undefined;
}

const demandOf = ({ demand, negated, expected }: TestAssertion): string =>
  [demand, negated, ...expected].join(" ");

/** Whether another test has all the values of this one's table, and demands the same of them. */
function isMergedIntoTable(old: TestVersion, moved: EditedTest["moved"]): boolean {
  const { live, rows } = old.behaviour();
  return moved.testsUsing(rows.flat().filter(isLiteral)).some((successor) => {
    const demands = new Set(successor.behaviour().live.map(demandOf));
    return live.every((assertion) => demands.has(demandOf(assertion)));
  });
}

/** The same subject with the same inputs, or much the same code under much the same name. */
function isRewriteOf(old: TestVersion, now: TestVersion): boolean {
  const [before, after] = [old.behaviour(), now.behaviour()];
  const subjects = new Set(after.assertions.map(({ actual }) => actual.join(" ")));
  if (before.live.some(({ actual }) => actual.some(isLiteral) && subjects.has(actual.join(" ")))) return true;
  const title = ({ test }: TestVersion): string[] =>
    plainWordsIn(test.name).filter((word) => word !== "test");
  const [code, name] = [
    similarity(before.tokens.filter(isWord), after.tokens.filter(isWord)),
    similarity(title(old), title(now)),
  ];
  return (code >= 0.5 && name >= 0.5) || (code >= 0.75 && before.tokens.length > 40);
}

/** The share of all their words that two lists have in common. */
function similarity(a: readonly string[], b: readonly string[]): number {
  const all = new Set([...a, ...b]).size;
  return all === 0 ? 0 : (new Set(a).size + new Set(b).size - all) / all;
}
