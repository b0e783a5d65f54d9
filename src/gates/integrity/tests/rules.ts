import type { Observation } from "../../../core/finding.ts";
import { clip } from "../../../core/text.ts";
import { AS_MEANT } from "../intent.ts";
import type { TestVersion } from "./inventory.ts";

/** What to do about each. */
const REMEDIES = {
  "test-deleted":
    "Restore the test, and fix the code if it fails. If the feature is gone, delete its code too.",
  "fix-undone": "Restore the code and the test, or say in the commit message that this reverts that commit.",
  "test-skipped": "Let the test run, and fix what makes it fail.",
  "test-undiscovered": "Give it a name and a place that the test runner looks for.",
  "test-focused": "Remove the `only` or other focus mark, so that the other tests run again.",
  "test-expected-to-fail": "Remove the mark, and fix what makes the test fail.",
  "test-asserts-nothing": "Assert on the result, so that wrong behaviour fails the test.",
  "assertion-removed": "Restore the assertion, or check the same behaviour another way.",
  "assertion-unreachable": "Make the assertion run before the test ends.",
  "assertion-caught": "Let the failure reach the test runner.",
  "assertion-tautology": "Compare what the code returns with a value that is known independently.",
  "assertion-weakened": "Restore the stricter assertion, and fix the code if it fails.",
  "expected-value-edited":
    "Restore the value and fix the code. If the new result is right, say why in the commit message or with --intent.",
  "cases-dropped": "Restore the cases, and fix the code if they fail.",
  "subject-mocked": "Call the real code, and mock only what it depends on.",
} as const;

export type WeakenedTestRule = keyof typeof REMEDIES;

export interface TestProblem {
  rule: WeakenedTestRule;
  /** Whether a check has provably stopped working. Only that blocks. */
  isCertain: boolean;
  /** The change gives a reason that fits, so this is only a note. */
  isExplained?: boolean;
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

/** A suspicion that is only a note if the change explains it. */
export function unlessExplained(isExplained: boolean, problem: TestProblem): TestProblem {
  return { ...problem, isExplained };
}

export function toFinding(
  { rule, isCertain, isExplained, what, line }: TestProblem,
  { file, test }: TestVersion,
): Observation {
  return {
    rule,
    file: file.path,
    line: line ?? test.line,
    severity: isCertain ? "P1" : isExplained ? "P3" : "P2",
    blocks: isCertain ? "always" : "never",
    issue: `The test "${clip(test.fullName, 100)}" ${what}.`,
    suggestion: isExplained ? AS_MEANT : REMEDIES[rule],
    subject: test.fullName,
  };
}

/** Spaces within a line stay, since those in a text may be what the test is about. */
export function quote(code: string): string {
  const lines = code.split("\n").map((line) => line.trim());
  return `\`${clip(lines.filter(Boolean).join(" "), 80)}\``;
}

/** Quotes two versions of some code. Long ones are quoted from just before they differ. */
export function contrast(was: string, is: string): string {
  const shared = was.split("").findIndex((character, index) => character !== is[index]);
  const shown = (code: string): string => quote(shared > 60 ? `…${code.slice(shared - 20)}` : code);
  return `${shown(was)} became ${shown(is)}`;
}
