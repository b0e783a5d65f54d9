import { addedLines } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import type { GateResult } from "../../core/gates.ts";
import { skipped } from "../../core/gates.ts";
import { isAtLeast } from "../../core/severity.ts";
import { clip, count, listSome } from "../../core/text.ts";
import { languageOf } from "../../languages/index.ts";
import { keepsBehaviour } from "../../languages/refactoring.ts";
import { isWithin } from "../../platform/folders.ts";
import type { Suite } from "../../testing/suites/suite.ts";
import type { Gate } from "../gate.ts";
import { splitChange, type WrittenTest, withOldSource, writtenTests } from "../split-change.ts";
import type { BaseResult, TestComparison } from "./compare-runs.ts";
import { compareSuite, type RedGreenInput, type SuiteComparison } from "./compare-suite.ts";
import { mayAddCase } from "./new-cases.ts";

const NO_TEST_WRITTEN = "the change adds or edits no test";
const ONLY_DOCTORED = "only tests that were edited to fit the change are red without it";

const MOST_LISTED = 20;

const WORDING: Record<BaseResult, string> = {
  failed: "red without the change",
  "missing-name": "red only because a new name does not exist yet",
  unloadable: "red only by failing to load or build",
  doctored: "red only through an edit that the behaviour gate reports",
  green: "green without it too",
};

/** Puts the head's tests on the base's source, where at least one of them should fail. */
export const redgreen: Gate = async (change, context) => {
  const sides = splitChange(change);
  if (sides.source.length === 0) return skipped("the change touches no source");
  const written = writtenTests(sides);
  // Code that only loses lines has no test to turn red. A fixture that does may be an old test's new expectation.
  const edited = sides.tests.filter(
    (file) => file.after && (addedLines(file).size > 0 || !languageOf(file.path)),
  );
  if (written.length === 0 && !edited.some(mayAddCase)) return skipped(NO_TEST_WRITTEN);
  const touched = [...new Set([...edited.map(({ path }) => path), ...written.map(({ file }) => file)])];
  if (keepsBehaviour(sides.source)) return skipped("the source is only laid out anew, renamed or moved");

  await context.tests.takeTurn();
  const suites = await context.tests.suites(change.tree);
  const reverted = await withOldSource(context.repository, change);
  const addedSource = new Set(sides.source.filter(({ before }) => !before).map(({ path }) => path));
  const doctored = new Set(
    context.earlier
      .filter(({ rule, severity }) => rule === "old-test-fails" && isAtLeast(severity, "P2"))
      .map(({ file }) => file),
  );
  const input = { change, context, reverted, written, addedSource, doctored };
  return toGateResult(await tryAll(suites, touched, input), written);
};

/** Each file goes to the innermost suite that runs it. */
async function tryAll(
  suites: readonly Suite[],
  touched: readonly string[],
  input: RedGreenInput,
): Promise<SuiteComparison> {
  const all: SuiteComparison = { comparisons: [], gaps: [] };
  let waiting = touched;
  for (const suite of suites.toReversed()) {
    const own = waiting.filter(
      (file) => isWithin(suite.dir, file) && (suite.tests(file) || !languageOf(file)),
    );
    if (own.length === 0) continue;
    const { comparisons, gaps } = await compareSuite(suite, own, input);
    all.comparisons.push(...comparisons);
    all.gaps.push(...gaps);
    if (comparisons.length + gaps.length > 0)
      waiting = waiting.filter((file) => !own.includes(file) || !languageOf(file));
  }
  return all;
}

function toGateResult({ comparisons, gaps }: SuiteComparison, written: readonly WrittenTest[]): GateResult {
  const provisional = gaps.length > 0;
  const red = comparisons.filter(({ onBase }) => onBase !== "green");
  if (red.length > 0) {
    const caveat = red.every(({ onBase }) => onBase === "doctored") ? ONLY_DOCTORED : undefined;
    return { findings: [], gaps, provisional, caveat, summary: summarise(comparisons) };
  }
  if (provisional) return { findings: [], gaps, provisional };
  if (written.length === 0) return skipped(NO_TEST_WRITTEN);

  const idle = neverRedAmong(comparisons, written);
  const [first] = idle;
  if (first)
    return { findings: [neverRed(first, idle)], summary: `${count(idle.length, "test")} ${WORDING.green}` };
  const names = listSome(written.map(({ fullName }) => `"${clip(fullName, 80)}"`));
  const gap = `No new or changed test was seen to pass with the change (${names}). Make the test command run and pass them.`;
  return { findings: [], gaps: [gap], provisional: true };
}

/** The written tests that were seen to pass on both sides. A command's exit code speaks for all of them. */
function neverRedAmong(
  comparisons: readonly TestComparison[],
  written: readonly WrittenTest[],
): readonly WrittenTest[] {
  const named = comparisons.flatMap(({ test }) => test ?? []);
  return named.length === 0 && comparisons.some(({ isWhole }) => isWhole) ? written : named;
}

function summarise(comparisons: readonly TestComparison[]): string {
  const own = comparisons.filter(({ test }) => test);
  const counted = own.some(({ onBase }) => onBase !== "green") ? own : comparisons;
  return Object.entries(WORDING)
    .flatMap(([onBase, wording]) => {
      const alike = counted.filter((comparison) => comparison.onBase === onBase);
      const amount = alike.filter(({ test }) => test).length;
      if (amount > 0) return `${count(amount, "test")} ${wording}`;
      return alike.length > 0 && onBase !== "green" ? `tests ${wording}` : [];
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
