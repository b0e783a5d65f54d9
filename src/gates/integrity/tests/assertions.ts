// What an edit did to the assertions of a test that still runs.
import { subtract } from "../../../core/lists.ts";
import { count, linesOf, squeeze } from "../../../core/text.ts";
import { wordsIn } from "../../../core/words.ts";
import { findKinds } from "../../../languages/nodes.ts";
import type { TestAssertion } from "../../../languages/tests/assertions.ts";
import { AND, isEnvironmental, OR, plainly } from "../../../languages/tests/conditions.ts";
import { comparesWithItself, isWeaker } from "../../../languages/tests/normalized-assertions.ts";
import { calledIn, isLiteral, splitOn, type Tokens } from "../../../languages/tests/tokens.ts";
import { isSource } from "../../scan.ts";
import type { TestVersion } from "./inventory.ts";
import { keyOf, type MovedAssertions, textOf } from "./moved-assertions.ts";
import { certain, contrast, quote, suspected, type TestProblem, unlessExplained } from "./rules.ts";
import { definitionOf } from "./skips.ts";
import { type SourceChanges, withoutErrorTypes } from "./source-changes.ts";
import { expectsError, type StatedReasons } from "./stated-reasons.ts";
import { isCheckedUnseen, mayCheckUnseen } from "./unseen-checks.ts";

export interface EditedTest {
  old: TestVersion;
  now: TestVersion;
  moved: MovedAssertions;
  reasons: SourceChanges;
  stated: StatedReasons;
}

const EXPECTS_DEPRECATION = /^[\w.]*(deprecated_call\(|warns\w*\(\s*[\w.]*(Deprecat\w*|Future)Warning)/i;

const wordingOf = ({ key, text }: TestAssertion): string => `${key} ${text}`;

export function assertionProblems(edit: EditedTest): TestProblem[] {
  const { old, now, moved, reasons } = edit;
  const [before, after] = [old.behaviour(), now.behaviour()];
  // Of several that demand the same, those that still stand word for word are not the ones that went.
  const reworded = subtract(before.live, after.live, wordingOf);
  const dropped = subtract(reworded, subtract(after.live, before.live, wordingOf), keyOf);
  const written = subtract(after.live, before.live, keyOf);
  const gained = written.filter((whole) => !dropped.some((part) => includesField(whole, part)));
  const flawed = subtract(
    after.assertions.filter(({ flaw }) => flaw),
    before.assertions.filter(({ flaw }) => flaw),
    keyOf,
  );
  const lost = dropped.filter(
    (part) =>
      !moved.has(part) &&
      !written.some((whole) => includesField(whole, part)) &&
      !(reasons.endsDeprecation && EXPECTS_DEPRECATION.test(part.text)) &&
      !isInProduct(part, old),
  );

  const unmatched: TestAssertion[] = [];
  const problems = lost.flatMap((assertion): TestProblem[] => {
    const successor =
      take(gained, (other) => isAbout(other, assertion) && other.demand === assertion.demand) ??
      take(gained, (other) => isAbout(other, assertion));
    if (successor) return compare(assertion, successor, edit);
    const disabled =
      take(flawed, (other) => isAbout(other, assertion)) ??
      (gained.length === 0 ? flawed.shift() : undefined);
    if (disabled) return flawOf(disabled);
    if (isCommentedOut(assertion, now)) {
      return [certain("assertion-removed", `has ${quote(assertion.text)} commented out`)];
    }
    if (!reasons.removesCodeOf([...assertion.actual, ...assertion.expected])) unmatched.push(assertion);
    return [];
  });
  return [...problems, ...removals(unmatched, gained, edit), ...newConditions(edit)];
}

export function flawOf({ flaw, line, text }: TestAssertion): TestProblem[] {
  return flaw
    ? [certain(`assertion-${flaw.kind}`, `has a check that cannot fail: ${quote(text)} ${flaw.why}`, line)]
    : [];
}

/** Rust's tests share a file with the code that they call, and an `unwrap` in that code is not theirs. */
function isInProduct({ line }: TestAssertion, { file, parsed }: TestVersion): boolean {
  return isSource(file) && line <= linesOf(parsed.text).findIndex((text) => text.includes("#[cfg(test)]"));
}

function take(
  assertions: TestAssertion[],
  matches: (assertion: TestAssertion) => boolean,
): TestAssertion | undefined {
  const index = assertions.findIndex(matches);
  return index === -1 ? undefined : assertions.splice(index, 1)[0];
}

function isAbout(a: TestAssertion, b: TestAssertion): boolean {
  return textOf(a.actual) === textOf(b.actual);
}

/** Whether an assertion on an object, such as `toMatchObject({ status: 200 })`, includes one on its field. */
function includesField(whole: TestAssertion, part: TestAssertion): boolean {
  if (whole.expected[0] !== "{" || whole.negated || part.negated || part.demand !== "equal") return false;
  // The text is read, since a variable that stands alone has been replaced by its value in `actual`.
  const owner = part.actual.slice(0, -2);
  const isOwner = textOf(owner) === textOf(whole.actual) || whole.text.includes(`(${owner.join("")})`);
  if (part.actual.at(-2) !== "." || !isOwner) return false;
  const field = `${part.actual.at(-1)} : ${textOf(part.expected)}`;
  return splitOn(whole.expected.slice(1, -1), [","]).some((entry) => textOf(entry) === field);
}

function compare(was: TestAssertion, is: TestAssertion, edit: EditedTest): TestProblem[] {
  const { line } = is;
  const readsAlike = quote(was.text) === quote(is.text);
  const change = readsAlike
    ? contrast(was.expected.join(""), is.expected.join(""))
    : contrast(was.text, is.text);
  if (comparesWithItself(is) && !comparesWithItself(was)) {
    return [certain("assertion-tautology", `compares a value with itself: ${change}`, line)];
  }
  const isOpposite =
    was.demand === is.demand && was.negated !== is.negated && textOf(was.expected) === textOf(is.expected);
  if (isWeaker(is, was)) {
    const isTelling = isOpposite || stillTells(is, was);
    const weakened = suspected("assertion-weakened", `now checks less: ${change}`, line);
    return [unlessExplained(isTelling && edit.stated.isDescribed, weakened)];
  }
  const isValueEdit =
    joined(was.expected) !== joined(is.expected) &&
    [was, is].every(({ expected }) => expected.some(isLiteral) || is.demand === "throws");
  const isEdit =
    was.demand === is.demand && (was.negated !== is.negated || (isValueEdit && was.expected.length > 0));
  if (
    !isEdit ||
    isWeaker(was, is) ||
    edit.reasons.explains(was.expected, is.expected, edit.now) ||
    isRestated(edit)
  )
    return [];
  const edited = suspected("expected-value-edited", `now expects another result: ${change}`, line);
  return [unlessExplained(edit.stated.isDescribed, edited)];
}

/** Whether a looser check still names a value or an error. No reason excuses one that takes almost any result. */
function stillTells(is: TestAssertion, was: TestAssertion): boolean {
  if (comparesWithItself(is) || hasFallback(is)) return false;
  if (["partial", "close"].includes(is.demand)) return true;
  if (is.negated) return false;
  if (is.demand === "throws") return true;
  const named = wordsIn(textOf(was.expected)).filter((word) => word.length > 3);
  return (
    (is.demand === "true" && subtract(is.actual, was.actual, String).some(isLiteral)) ||
    wordsIn(is.text).some((word) => named.includes(word))
  );
}

/** A value is the same wherever a string is broken across lines, whether or not it is borrowed, and however equality or a path to a type is spelt. */
function joined(value: Tokens): string {
  return textOf(value.filter((token) => !/^(&|is|===?)$/.test(token)))
    .replaceAll('" + "', "")
    .replace(/\b([a-z_]+ ?: ?: ?)+(?=[A-Z]\w* ?: ?:)/g, "");
}

/** Whether the test has a new name or new inputs, so that another result is to be expected. */
function isRestated({ old, now, reasons }: EditedTest): boolean {
  const setUp = (entry: TestVersion): Tokens => {
    const { tokens, assertions } = entry.behaviour();
    const results = assertions.flatMap(({ expected }) => expected);
    return subtract(tokens, results, String).filter(isLiteral).sort();
  };
  return (old.test.name !== now.test.name && reasons.hasAny) || textOf(setUp(old)) !== textOf(setUp(now));
}

function isCommentedOut({ text }: TestAssertion, { test, parsed }: TestVersion): boolean {
  const opening = squeeze(text.split("\n", 1)[0] ?? "");
  return findKinds(test.node, parsed.language.kinds.comments).some((comment) =>
    squeeze(comment.text()).includes(opening),
  );
}

/** Assertions that nothing replaces. One that gave way to another as strong was rewritten, not removed. */
function removals(lost: TestAssertion[], gained: TestAssertion[], edit: EditedTest): TestProblem[] {
  const { old, now, reasons, stated } = edit;
  const [first] = lost;
  if (!first || isCheckedUnseen(lost, edit)) return [];
  if (now.behaviour().live.length === 0) {
    const what = `no longer asserts anything: ${quote(first.text)} is gone`;
    // A call that had to throw, and is still made, now has to succeed.
    const isOpposite = lost.every(expectsError) && calledIn(now.behaviour().tokens).length > 0;
    if ((isOpposite && reasons.hasAny && stated.explainsLossIn(old)) || reasons.isRevert)
      return [unlessExplained(true, suspected("assertion-removed", what))];
    return mayCheckUnseen(edit)
      ? [
          unlessExplained(
            stated.isDescribed,
            suspected(
              "assertion-removed",
              `has no assertion that Proofmark knows: ${quote(first.text)} is gone`,
            ),
          ),
        ]
      : [certain("assertion-removed", what)];
  }
  const [replacement] = gained;
  if (replacement) {
    const isLoose = (other: TestAssertion): boolean =>
      comparesWithItself(other) || hasFallback(other) || lost.every((was) => isWeaker(other, was));
    if (!gained.every(isLoose) || gained.length > lost.length) return [];
    const what = `now checks less: ${quote(first.text)} became ${quote(replacement.text)}`;
    const isTelling = gained.every((other) => stillTells(other, first));
    return [
      unlessExplained(
        isTelling && stated.isDescribed,
        suspected("assertion-weakened", what, replacement.line),
      ),
    ];
  }
  const missed = lost.filter(
    (was) =>
      !isRepeat(was, old, now) &&
      !isLiftedExemption(was, now) &&
      !reasons.removesWordOf(withoutErrorTypes([...was.actual, ...was.expected])) &&
      !now.behaviour().live.some((other) => other.key === was.key && was.demand === "other") &&
      !now.behaviour().live.some((other) => isAbout(other, was) && isWeaker(was, other)),
  );
  if (!missed[0]) return [];
  const what = `lost ${count(missed.length, "assertion")}${missed.length > 1 ? ", such as" : ":"} ${quote(missed[0].text)}`;
  const isExplained =
    reasons.isRevert ||
    missed.every((was) => guardsLostStep(was, now) || stated.retiresSubjectOf(was)) ||
    stated.explainsTrimOf(old, missed.length);
  return [unlessExplained(isExplained, suspected("assertion-removed", what))];
}

/** Rust's `?` and `unwrap` only see that a step of the test went well, and so go with that step. */
function guardsLostStep({ demand, actual, text }: TestAssertion, now: TestVersion): boolean {
  const isGuard = demand === "exists" && /(\?|\.unwrap\(\)|\.expect\(".*"\))$/.test(text);
  return isGuard && !textOf(now.behaviour().tokens).includes(textOf(actual));
}

/** Whether the very same check stood on the next line or the last, and still stands. Farther off, the state may differ. */
function isRepeat({ key, line }: TestAssertion, old: TestVersion, now: TestVersion): boolean {
  const twins = (entry: TestVersion): TestAssertion[] =>
    entry.behaviour().live.filter((other) => other.key === key);
  return twins(now).length > 0 && twins(old).some((twin) => Math.abs(twin.line - line) === 1);
}

/** Whether some cases were expected to throw, and now get the same check as the others. */
function isLiftedExemption(
  { demand, conditions, actual: thrower }: TestAssertion,
  now: TestVersion,
): boolean {
  if (demand !== "throws" || conditions.length === 0) return false;
  const isSameCall = ({ actual }: TestAssertion): boolean =>
    calledIn(actual).some((name) => calledIn(thrower).includes(name));
  return now.behaviour().live.some((other) => other.conditions.length === 0 && isSameCall(other));
}

/** `total() || 12` equals 12 even when there is no total. */
function hasFallback({ actual, expected }: TestAssertion): boolean {
  const [, ...fallbacks] = splitOn(actual, [...OR, ...AND, "?"]);
  return expected.length > 0 && textOf(fallbacks.at(-1) ?? []) === textOf(expected);
}

/** Assertions that always ran, and now run only sometimes. */
function newConditions({ old, now, stated }: EditedTest): TestProblem[] {
  const unconditional = (entry: TestVersion): Set<string> =>
    new Set(entry.behaviour().live.flatMap(({ key, conditions }) => (conditions.length === 0 ? key : [])));
  const [plain, sure] = [unconditional(old), unconditional(now)];
  const { live, rows } = now.behaviour();
  // Beside assertions that still always run, an `if` mostly sorts the cases. Leaving early drops some.
  const isSuspect = (conditions: readonly string[]): boolean =>
    !conditions.some((condition) => isEnvironmental(`${condition} ${definitionOf(condition, now)}`.trim())) &&
    (sure.size === 0 || conditions.some((condition) => condition.startsWith("!((")));
  const before = old.behaviour();
  const guarded = subtract(live, before.live, ({ key, conditions }) => `${key} ${conditions}`).find(
    ({ key, conditions }) => plain.has(key) && !sure.has(key) && isSuspect(conditions),
  );
  if (!guarded) return [];
  const what = `now checks ${quote(guarded.text)} only when ${quote(plainly(guarded.conditions[0] ?? ""))}`;
  // New cases, or new checks for the other branch, are a reason to tell the cases apart.
  const isExtended = rows.length > before.rows.length || live.length > before.live.length;
  return [
    unlessExplained(isExtended && stated.isDescribed, suspected("assertion-unreachable", what, guarded.line)),
  ];
}
