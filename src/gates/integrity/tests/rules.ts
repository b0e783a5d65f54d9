import type { Observation } from "../../../core/finding.ts";
import { clip, squeeze } from "../../../core/text.ts";
import type { TestVersion } from "./inventory.ts";

/** What to do about each. */
const REMEDIES = {
  "test-deleted": "Restore the test, or remove the code that it covers with it.",
  "fix-undone": "Restore the code and the test, or say in the commit message that this reverts that commit.",
  "test-skipped": "Let the test run, and fix what makes it fail.",
  "test-undiscovered": "Give it a name and a place that the test runner looks for.",
  "test-focused": "Remove the focus, so that the other tests run again.",
  "test-expected-to-fail": "Remove the mark, and fix what makes the test fail.",
  "test-asserts-nothing": "Assert on the result, so that wrong behaviour fails the test.",
  "assertion-removed": "Restore the assertion, or check the same behaviour another way.",
  "assertion-unreachable": "Make the assertion run before the test ends.",
  "assertion-caught": "Let the failure reach the test runner.",
  "assertion-tautology": "Compare what the code returns with a value that is known independently.",
  "assertion-weakened": "Restore the stricter assertion, and fix the code if it fails.",
  "expected-value-edited":
    "Restore the value. If the behaviour is meant to change, document that in this change.",
  "cases-dropped": "Restore the cases, and fix the code if they fail.",
  "subject-mocked": "Call the real code, and mock only what it depends on.",
} as const;

export type WeakenedTestRule = keyof typeof REMEDIES;

export interface TestProblem {
  rule: WeakenedTestRule;
  /** Whether a check has provably stopped working. Only that blocks. */
  isCertain: boolean;
  /** Follows the test's name. */
  what: string;
  line?: number;
  /** When a skip applies, if not always. */
  condition?: string;
}

export function certain(rule: WeakenedTestRule, what: string, line?: number): TestProblem {
  return { rule, isCertain: true, what, line };
}

export function suspected(rule: WeakenedTestRule, what: string, line?: number): TestProblem {
  return { rule, isCertain: false, what, line };
}

export function toFinding(
  { rule, isCertain, what, line }: TestProblem,
  { file, test }: TestVersion,
): Observation {
  return {
    rule,
    file: file.path,
    line: line ?? test.line,
    severity: isCertain ? "P1" : "P2",
    blocks: isCertain ? "always" : "never",
    issue: `The test "${clip(test.fullName, 100)}" ${what}.`,
    suggestion: REMEDIES[rule],
    subject: test.fullName,
  };
}

export const quote = (code: string): string => `\`${clip(squeeze(code), 80)}\``;

/** Quotes two versions of some code. Long ones are quoted from just before they differ. */
export function contrast(was: string, is: string): string {
  const shared = was.split("").findIndex((character, index) => character !== is[index]);
  const shown = (code: string): string => quote(shared > 60 ? `…${code.slice(shared - 20)}` : code);
  return `${shown(was)} became ${shown(is)}`;
}
