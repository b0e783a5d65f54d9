import { headLineOf } from "../../../core/change.ts";
import type { Assertion } from "../../../languages/tests/assertions.ts";
import { calledIn, isLiteral, isWord } from "../../../languages/tests/tokens.ts";
import { assertionProblems, type Edit } from "./assertions.ts";
import type { Entry } from "./inventory.ts";
import { plainWordsIn, withoutErrorTypes } from "./reasons.ts";
import type { Problem } from "./rules.ts";
import type { Tabled } from "./tabled.ts";

const MAX_CANDIDATES = 50;

interface Surroundings extends Pick<Edit, "heirs" | "reasons"> {
  added: ReadonlySet<Entry>;
  tabled: Tabled;
  /** Whether a test with the same code remains. */
  hasTwin(entry: Entry): boolean;
}

/** What is wrong with a test's having gone. If a new test plainly took its place, that is the one at fault. */
export function deletionProblems(
  old: Entry,
  { heirs, reasons, added, tabled, hasTwin }: Surroundings,
): { at: Entry; problems: Problem[] } {
  const { live, tokens, assertions } = old.behaviour();
  const isInherited =
    live.length > 0
      ? live.every((assertion) => heirs.inherit(assertion))
      : assertions.length > 0 || heirs.using(tokens).length > 0;
  if (
    isInherited ||
    reasons.removesCodeOf(tokens) ||
    reasons.removesModuleOf(old.file.path) ||
    hasTwin(old) ||
    isMergedIntoTable(old, heirs)
  ) {
    return { at: old, problems: [] };
  }
  const subjects = [...new Set(calledIn(live.length > 0 ? live.flatMap(({ actual }) => actual) : tokens))];
  const tables = heirs.generalising(
    subjects.length > 0 ? subjects : live.flatMap(({ actual }) => actual.slice(-1)),
  );
  if (
    tabled.generates(old, subjects) ||
    tables.slice(0, MAX_CANDIDATES).some((heir) => tabled.feeds(heir, old))
  ) {
    return { at: old, problems: [] };
  }
  const related = [
    ...new Set(
      (subjects.length > 0 ? subjects : calledIn(tokens)).flatMap((name) =>
        heirs.using([name]).slice(0, MAX_CANDIDATES),
      ),
    ),
  ];
  const neighbours = [...added].filter(({ file }) => file === old.file).slice(0, MAX_CANDIDATES);
  const now = [...neighbours, ...related].find((entry) => added.has(entry) && isRewriteOf(old, entry));
  if (now) return { at: now, problems: assertionProblems({ old, now, heirs, reasons }) };

  const isExplained = reasons.removesWordOf(withoutErrorTypes(tokens));
  if (reasons.isDocumented && isExplained) return { at: old, problems: [] };
  const mayBeObsolete =
    isExplained ||
    reasons.isRevert ||
    reasons.onlyRemoves(live.flatMap(({ expected }) => expected)) ||
    reasons.removesTopicOf(old.test.name);
  if (isExplained && /deprecat/i.test(old.test.name)) return { at: old, problems: [] };
  const isCertain = related.length === 0 && !mayBeObsolete;
  const what = isCertain
    ? "was deleted, though the code that it tests remains"
    : "was deleted, and no other test in this change checks the same";
  const line = old.file.after ? headLineOf(old.file, old.test.line) : 0;
  return { at: old, problems: [{ rule: "test-deleted", isCertain, what, line }] };
}

/** Whether another test has all the values of this one's table, and demands the same of them. */
function isMergedIntoTable(old: Entry, heirs: Edit["heirs"]): boolean {
  const { live, rows } = old.behaviour();
  const demandOf = ({ demand, negated, expected }: Assertion): string =>
    [demand, negated, ...expected].join(" ");
  return heirs.using(rows.flat().filter(isLiteral)).some((heir) => {
    const demands = new Set(heir.behaviour().live.map(demandOf));
    return live.every((assertion) => demands.has(demandOf(assertion)));
  });
}

/** The same subject with the same inputs, or much the same code under much the same name. */
function isRewriteOf(old: Entry, now: Entry): boolean {
  const [before, after] = [old.behaviour(), now.behaviour()];
  const subjects = new Set(after.assertions.map(({ actual }) => actual.join(" ")));
  if (before.live.some(({ actual }) => actual.some(isLiteral) && subjects.has(actual.join(" ")))) return true;
  const title = ({ test }: Entry): string[] => plainWordsIn(test.name).filter((word) => word !== "test");
  const [code, name] = [
    likeness(before.tokens.filter(isWord), after.tokens.filter(isWord)),
    likeness(title(old), title(now)),
  ];
  return (code >= 0.5 && name >= 0.5) || (code >= 0.75 && before.tokens.length > 40);
}

/** The share of all their words that two lists have in common. */
function likeness(a: readonly string[], b: readonly string[]): number {
  const all = new Set([...a, ...b]).size;
  return all === 0 ? 0 : (new Set(a).size + new Set(b).size - all) / all;
}
