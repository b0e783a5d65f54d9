import type { Observation } from "../../core/finding.ts";
import { type GateResult, skipped } from "../../core/gates.ts";
import { clip, count, listSome } from "../../core/text.ts";
import type { BaseResult, TestComparison } from "./compare-runs.ts";
import type { SuiteComparison } from "./compare-suite.ts";
import type { WrittenTest } from "./split-change.ts";

export const NO_TEST_WRITTEN = "the change adds or edits no test";

const MOST_LISTED = 20;

const WORDING: Record<BaseResult, string> = {
  failed: "red without the change",
  "missing-name": "red only because a new name does not exist yet",
  unloadable: "red only by failing to load or build",
  green: "green without it too",
};

export function toGateResult(
  { comparisons: showings, gaps }: SuiteComparison,
  written: readonly WrittenTest[],
): GateResult {
  const provisional = gaps.length > 0;
  if (showings.some(({ onBase: colour }) => colour !== "green")) {
    return { findings: [], gaps, provisional, summary: summarise(showings) };
  }
  if (provisional) return { findings: [], gaps, provisional };
  if (written.length === 0) return skipped(NO_TEST_WRITTEN);

  const idle = neverRedAmong(showings, written);
  const [first] = idle;
  if (first)
    return { findings: [neverRed(first, idle)], summary: `${count(idle.length, "test")} ${WORDING.green}` };
  const names = listSome(written.map(({ fullName }) => `"${clip(fullName, 80)}"`));
  const gap = `No new or changed test was seen to pass with the change (${names}). Make the test command run and pass them.`;
  return { findings: [], gaps: [gap], provisional: true };
}

/** The written tests that were seen to pass on both sides. A command's exit code speaks for all of them. */
function neverRedAmong(
  showings: readonly TestComparison[],
  written: readonly WrittenTest[],
): readonly WrittenTest[] {
  const named = showings.flatMap(({ test }) => test ?? []);
  return named.length === 0 && showings.some(({ isWhole }) => isWhole) ? written : named;
}

function summarise(showings: readonly TestComparison[]): string {
  const own = showings.filter(({ test }) => test);
  const counted = own.some(({ onBase: colour }) => colour !== "green") ? own : showings;
  return Object.entries(WORDING)
    .flatMap(([colour, wording]) => {
      const alike = counted.filter((showing) => showing.onBase === colour);
      const amount = alike.filter(({ test }) => test).length;
      if (amount > 0) return `${count(amount, "test")} ${wording}`;
      return alike.length > 0 && colour !== "green" ? `tests ${wording}` : [];
    })
    .join(", ");
}

function neverRed(first: WrittenTest, idle: readonly WrittenTest[]): Observation {
  const subject =
    idle.length === 1
      ? `The test "${clip(first.fullName, 200)}" passes`
      : `All ${count(idle.length, "new or changed test")} pass`;
  const listed = idle.slice(0, MOST_LISTED).map(({ file, line, fullName }) => `${file}:${line} ${fullName}`);
  return {
    rule: "never-red",
    severity: "P2",
    blocks: "always",
    file: first.file,
    line: first.line,
    issue: `${subject} on the source as it was, so no test shows what this change does.`,
    suggestion: "Add a test that fails without the change. If the change only restructures code, none can.",
    detail: idle.length > 1 ? listed.join("\n") : undefined,
    subject: first.fullName,
  };
}
