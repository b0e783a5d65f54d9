// What an edit did to the assertions of a test that still runs.
import { subtract } from "../../../core/lists.ts";
import { count, squeeze } from "../../../core/text.ts";
import { findKinds } from "../../../languages/nodes.ts";
import type { Assertion } from "../../../languages/tests/assertions.ts";
import { isCircular, isWeaker } from "../../../languages/tests/claims.ts";
import { AND, isEnvironmental, OR } from "../../../languages/tests/conditions.ts";
import { calledIn, isLiteral, splitOn, type Tokens } from "../../../languages/tests/tokens.ts";
import { type Heirs, keyOf, textOf } from "./heirs.ts";
import type { Entry } from "./inventory.ts";
import type { Reasons } from "./reasons.ts";
import { withoutErrorTypes } from "./reasons.ts";
import { certain, contrast, type Problem, quote, suspected } from "./rules.ts";

export interface Edit {
  old: Entry;
  now: Entry;
  heirs: Heirs;
  reasons: Reasons;
}

export function assertionProblems(edit: Edit): Problem[] {
  const { old, now, heirs, reasons } = edit;
  const [before, after] = [old.behaviour(), now.behaviour()];
  const dropped = subtract(before.live, after.live, keyOf);
  const written = subtract(after.live, before.live, keyOf);
  const gained = written.filter((whole) => !dropped.some((part) => spellsOut(whole, part)));
  const flawed = subtract(
    after.assertions.filter(({ flaw }) => flaw),
    before.assertions.filter(({ flaw }) => flaw),
    keyOf,
  );
  const lost = dropped.filter(
    (part) => !heirs.inherit(part) && !written.some((whole) => spellsOut(whole, part)),
  );

  const unmatched: Assertion[] = [];
  const problems = lost.flatMap((assertion): Problem[] => {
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

export function flawOf({ flaw, line, text }: Assertion): Problem[] {
  return flaw ? [certain(`assertion-${flaw.kind}`, `is disarmed: ${quote(text)} ${flaw.why}`, line)] : [];
}

function take(assertions: Assertion[], matches: (assertion: Assertion) => boolean): Assertion | undefined {
  const index = assertions.findIndex(matches);
  return index === -1 ? undefined : assertions.splice(index, 1)[0];
}

function isAbout(a: Assertion, b: Assertion): boolean {
  return textOf(a.actual) === textOf(b.actual);
}

/** Whether an assertion on an object, such as `toMatchObject({ status: 200 })`, includes one on its field. */
function spellsOut(whole: Assertion, part: Assertion): boolean {
  if (whole.expected[0] !== "{" || whole.negated || part.negated || part.demand !== "equal") return false;
  // The text is read, since a variable that stands alone has been replaced by its value in `actual`.
  const owner = part.actual.slice(0, -2);
  const isOwner = textOf(owner) === textOf(whole.actual) || whole.text.includes(`(${owner.join("")})`);
  if (part.actual.at(-2) !== "." || !isOwner) return false;
  const field = `${part.actual.at(-1)} : ${textOf(part.expected)}`;
  return splitOn(whole.expected.slice(1, -1), [","]).some((entry) => textOf(entry) === field);
}

function compare(was: Assertion, is: Assertion, edit: Edit): Problem[] {
  const { line } = is;
  const readsAlike = quote(was.text) === quote(is.text);
  const change = readsAlike
    ? contrast(was.expected.join(""), is.expected.join(""))
    : contrast(was.text, is.text);
  if (isCircular(is) && !isCircular(was)) {
    return [certain("assertion-tautology", `compares a value with itself: ${change}`, line)];
  }
  if (isWeaker(is, was)) return [suspected("assertion-weakened", `demands less: ${change}`, line)];
  const isValueEdit =
    joined(was.expected) !== joined(is.expected) &&
    [was, is].every(({ expected }) => expected.some(isLiteral) || is.demand === "throws");
  const isEdit =
    was.demand === is.demand && (was.negated !== is.negated || (isValueEdit && was.expected.length > 0));
  if (!isEdit || isWeaker(was, is) || edit.reasons.explains(was.expected, is.expected) || isRestated(edit))
    return [];
  return [
    suspected(
      "expected-value-edited",
      `expects something else, and the change does not say why: ${change}`,
      line,
    ),
  ];
}

/** A long string is the same wherever it is broken across lines. */
function joined(value: Tokens): string {
  return textOf(value).replaceAll('" + "', "");
}

/** Whether the test has a new name or new inputs, so that another result is to be expected. */
function isRestated({ old, now, reasons }: Edit): boolean {
  const setUp = (entry: Entry): Tokens => {
    const { tokens, assertions } = entry.behaviour();
    const results = assertions.flatMap(({ expected }) => expected);
    return subtract(tokens, results, String).filter(isLiteral).sort();
  };
  return (
    (old.test.name !== now.test.name && reasons.changesSource) || textOf(setUp(old)) !== textOf(setUp(now))
  );
}

function isCommentedOut({ text }: Assertion, { test, parsed }: Entry): boolean {
  const opening = squeeze(text.split("\n", 1)[0] ?? "");
  return findKinds(test.node, parsed.language.kinds.comments).some((comment) =>
    squeeze(comment.text()).includes(opening),
  );
}

/** Assertions that nothing stands in for. One that gave way to another as strong was rewritten, not removed. */
function removals(lost: Assertion[], gained: Assertion[], edit: Edit): Problem[] {
  const { old, now, reasons } = edit;
  const [first] = lost;
  if (!first || callsImportedHelper(lost, edit)) return [];
  if (now.behaviour().live.length === 0) {
    return [certain("assertion-removed", `no longer asserts anything: ${quote(first.text)} is gone`)];
  }
  const [replacement] = gained;
  if (replacement) {
    const isLoose = (other: Assertion): boolean =>
      isCircular(other) || hasFallback(other) || lost.every((was) => isWeaker(other, was));
    if (!gained.every(isLoose) || gained.length > lost.length) return [];
    const what = `demands less: ${quote(first.text)} became ${quote(replacement.text)}`;
    return [suspected("assertion-weakened", what, replacement.line)];
  }
  const missed = lost.filter(
    (was) =>
      !isRepeat(was, old, now) &&
      !reasons.removesWordOf(withoutErrorTypes([...was.actual, ...was.expected])) &&
      !now.behaviour().live.some((other) => other.key === was.key && was.demand === "other") &&
      !now.behaviour().live.some((other) => isAbout(other, was) && isWeaker(was, other)),
  );
  if (!missed[0]) return [];
  return [
    suspected(
      "assertion-removed",
      `lost ${count(missed.length, "assertion")}, such as ${quote(missed[0].text)}`,
    ),
  ];
}

/** Whether the very same check stood on the next line or the last, and still stands. Farther off, the state may differ. */
function isRepeat({ key, line }: Assertion, old: Entry, now: Entry): boolean {
  const twins = (entry: Entry): Assertion[] => entry.behaviour().live.filter((other) => other.key === key);
  return twins(now).length > 0 && twins(old).some((twin) => Math.abs(twin.line - line) === 1);
}

/** `total() || 12` equals 12 even when there is no total. */
function hasFallback({ actual, expected }: Assertion): boolean {
  const [, ...fallbacks] = splitOn(actual, [...OR, ...AND, "?"]);
  return expected.length > 0 && textOf(fallbacks.at(-1) ?? []) === textOf(expected);
}

/** Whether the expected values now go to an imported function, whose assertions cannot be seen from here. */
function callsImportedHelper(lost: readonly Assertion[], { old, now }: Edit): boolean {
  const { tokens } = now.behaviour();
  const { root, language } = now.parsed;
  const called = subtract([...new Set(calledIn(tokens))], calledIn(old.behaviour().tokens), String);
  if (
    called.length === 0 ||
    !lost.every(({ expected }) => expected.filter(isLiteral).every((value) => tokens.includes(value)))
  )
    return false;
  const imports = findKinds(root, language.kinds.imports).flatMap((node) => node.text().split(/\W+/));
  return called.some((name) => imports.includes(name) && !/^(expect|assert)$/.test(name));
}

/** Assertions that always ran, and now run only sometimes. */
function newConditions({ old, now }: Edit): Problem[] {
  const unconditional = (entry: Entry): Set<string> =>
    new Set(entry.behaviour().live.flatMap(({ key, conditions }) => (conditions.length === 0 ? key : [])));
  const [plain, sure] = [unconditional(old), unconditional(now)];
  const { live } = now.behaviour();
  // Beside assertions that still always run, an `if` mostly sorts the cases. Leaving early drops some.
  const isSuspect = (conditions: readonly string[]): boolean =>
    !conditions.some(isEnvironmental) &&
    (sure.size === 0 || conditions.some((condition) => condition.startsWith("!((")));
  const guarded = live.find(
    ({ key, conditions }) => plain.has(key) && !sure.has(key) && isSuspect(conditions),
  );
  if (!guarded) return [];
  const what = `now checks ${quote(guarded.text)} only when ${quote(guarded.conditions[0] ?? "")}`;
  return [suspected("assertion-unreachable", what, guarded.line)];
}
