import { headLineOf } from "../../../core/change.ts";
import { subtract } from "../../../core/lists.ts";
import { plainWordsIn } from "../../../core/words.ts";
import type { TestAssertion } from "../../../languages/tests/assertions.ts";
import { calledIn, isLiteral, isWord } from "../../../languages/tests/tokens.ts";
import { assertionProblems, type EditedTest } from "./assertions.ts";
import type { ExternalCases } from "./external-cases.ts";
import type { TestVersion } from "./inventory.ts";
import type { TestProblem } from "./rules.ts";
import { withoutErrorTypes } from "./source-changes.ts";

const MAX_CANDIDATES = 50;

interface DeletionContext extends Pick<EditedTest, "moved" | "reasons"> {
  added: ReadonlySet<TestVersion>;
  externalCases: ExternalCases;
  /** Whether a test with the same code remains. */
  hasDuplicate(entry: TestVersion): boolean;
  /** The tests that run at head. */
  remaining: readonly TestVersion[];
}

/** What is wrong with a test's having gone. If a new test plainly took its place, that is the one at fault. */
export function deletionProblems(
  old: TestVersion,
  { moved, reasons, added, externalCases, hasDuplicate, remaining }: DeletionContext,
): { at: TestVersion; problems: TestProblem[] } {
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
  if (now) return { at: now, problems: assertionProblems({ old, now, moved, reasons }) };

  const isExplained = reasons.removesWordOf(withoutErrorTypes(tokens));
  if (reasons.isDocumented && isExplained) return { at: old, problems: [] };
  const mayBeObsolete =
    isExplained ||
    reasons.isRevert ||
    reasons.onlyRemoves(live.flatMap(({ expected }) => expected)) ||
    reasons.removesTopicOf(old.test.name);
  if (isExplained && /deprecat/i.test(old.test.name)) return { at: old, problems: [] };
  const isCertain = related.length === 0 && !mayBeObsolete && !isNearlyRepeated(old, remaining);
  const what = isCertain
    ? "was deleted, though the code that it tests remains"
    : "was deleted, and no other test in this change checks the same";
  const line = old.file.after ? headLineOf(old.file, old.test.line) : 0;
  return { at: old, problems: [{ rule: "test-deleted", isCertain, what, line }] };
}

/** Whether a test of its file does and demands all that this one did, but for one argument. */
function isNearlyRepeated(old: TestVersion, remaining: readonly TestVersion[]): boolean {
  const { live, tokens } = old.behaviour();
  return remaining
    .filter(({ file }) => file === old.file)
    .some((other) => {
      const [argument = "", ...more] = subtract(tokens, other.behaviour().tokens, String);
      const isDemandedToo = subtract(live, other.behaviour().live, demandOf).length === 0;
      return isLiteral(argument) && more.length === 0 && live.length > 0 && isDemandedToo;
    });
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
