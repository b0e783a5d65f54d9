// Whether a test still runs, and its failure still counts.
import { subtract } from "../../../core/lists.ts";
import { wordsIn } from "../../../core/words.ts";
import { functionsOf } from "../../../languages/functions.ts";
import { isContrived, isEnvironmental, isFlag, plainly } from "../../../languages/tests/conditions.ts";
import { AWAITS_PANIC } from "../../../languages/tests/dialect.ts";
import type { ActiveMarker } from "../../../languages/tests/markers.ts";
import { isName } from "../../../languages/tests/tokens.ts";
import { isEnforced, type TestVersion } from "./inventory.ts";
import { quote, type TestProblem, type WeakenedTestRule } from "./rules.ts";
import type { StatedReasons } from "./stated-reasons.ts";

const EFFECTS: Record<ActiveMarker["kind"], [WeakenedTestRule, string]> = {
  skip: ["test-skipped", "is now skipped"],
  focus: ["test-focused", "is focused, which keeps other tests from running"],
  "expected-failure": ["test-expected-to-fail", "is now expected to fail"],
  undiscovered: ["test-undiscovered", "is no longer found by the test runner"],
};

/** A new test may be skipped, since that takes nothing away. It may not be focused. */
export function newSkipsAndFocus(
  now: TestVersion,
  old?: TestVersion,
  stated?: () => StatedReasons,
): TestProblem[] {
  const kindOf = ({ kind, condition, subtest }: ActiveMarker): string =>
    `${kind} ${condition === undefined} ${subtest?.title}`;
  // Of several alike, those that still stand word for word are not the new ones.
  const wordingOf = (marker: ActiveMarker): string => `${kindOf(marker)} ${marker.condition}`;
  const [before, after] = [old?.markers ?? [], now.markers];
  const fresh = subtract(subtract(after, before, wordingOf), subtract(before, after, wordingOf), kindOf);
  return fresh.flatMap(({ kind, line, condition, subtest }) => {
    if (kind !== "focus" && !(old && isEnforced(old))) return [];
    if (old && subtest && isNewSubtest(subtest, now, old)) return [];
    const value = condition === undefined ? "" : definitionOf(condition, now);
    const isCertain = condition === undefined || (/^\w+$/.test(condition) && /^true;?$/i.test(value));
    if (!isCertain && isEnvironmental(`${condition} ${value}`.trim())) return [];
    const [rule, what] = EFFECTS[kind];
    if (condition?.includes(AWAITS_PANIC)) {
      return { rule, isCertain, isExplained: stated?.().addsPanic, line, what: "is now expected to panic" };
    }
    const when = condition === undefined ? "" : ` when ${quote(plainly(condition))}`;
    const isExplained = !isCertain && kind === "skip" && isMeant(`${condition} ${value}`, now, stated?.());
    return { rule, isCertain, isExplained, line, condition, what: what + when };
  });
}

/** An announced pruning may skip a test for any cause but a switch, or the very result that it checks. Other work needs a named flag. */
function isMeant(condition: string, { behaviour }: TestVersion, stated?: StatedReasons): boolean {
  if (!stated?.prunesTests) return isFlag(condition) && stated?.isDescribed === true;
  const subjects = behaviour().live.flatMap(({ actual }) => actual.filter(isName));
  return !isContrived(condition) && !wordsIn(condition).some((word) => subjects.includes(word));
}

/** One that was only given a new title has taken its assertions from the rest of the test. */
function isNewSubtest(
  { title, line, endLine }: NonNullable<ActiveMarker["subtest"]>,
  now: TestVersion,
  old: TestVersion,
): boolean {
  const { tokens, live } = old.behaviour();
  const rest = now.behaviour().live.filter((assertion) => assertion.line < line || assertion.line > endLine);
  return !tokens.includes(title) && rest.length >= live.length;
}

/** What a condition that is only a name or a call stands for: a constant's value, or the conditions in a function. */
export function definitionOf(condition: string, { parsed }: TestVersion): string {
  const [, name, call] = /^[!( ]*(?:not )?[( ]*(\w+)(\(\w*\))?\)*$/.exec(condition) ?? [];
  if (!name) return "";
  if (!call) return new RegExp(`\\b${name} = (.*)`).exec(parsed.text)?.[1] ?? "";
  const body = functionsOf(parsed).find((helper) => helper.name === name)?.body;
  return (
    body
      ?.text()
      .match(/(?<=^[\s{]*(if|return) ).*/gm)
      ?.join(" ") ?? ""
  );
}
