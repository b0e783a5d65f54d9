// Finds the tests that pass without the change and, with it, are skipped or never run. A runner calls that a success.
import type { Change } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import { groupBy } from "../../core/lists.ts";
import { clip, count } from "../../core/text.ts";
import { effectsOf } from "../../languages/effects.ts";
import { roleOf } from "../../languages/roles.ts";
import type { ParsedTest } from "../../languages/tests/dialect.ts";
import { declarationOf, ownNameOf, testsDeclaredIn } from "../../testing/declarations.ts";
import { hasRun, keyOf, type TestResult, type TestSelection } from "../../testing/runners/runner.ts";
import {
  describeSuite,
  hasPassed,
  isComplete,
  type Suite,
  type SuiteRun,
} from "../../testing/suites/suite.ts";
import { InstallError } from "../../workspace/workspace.ts";
import type { GateInput } from "../gate.ts";
import { type CountedRun, findDoubtfulFiles, isRewritten, namesFiles } from "./doubtful-files.ts";
import { suiteFinding } from "./findings.ts";
import { runOnBase } from "./triage.ts";

interface HeadRun extends CountedRun {
  baseSuite: Suite;
}

interface Losses {
  findings: Observation[];
  gaps: string[];
}

interface FileResults {
  file: string;
  before: TestResult[];
  now: TestResult[];
  declared: ParsedTest[];
}

const MOST_LISTED = 20;
const FIND_THE_SKIP = "Look for the condition that now skips them, such as an import that fails.";

export async function findLostTests(head: HeadRun, gate: GateInput): Promise<Losses> {
  const nothing = { findings: [], gaps: [] };
  if (head.run.crashed || head.run.byExitCode) return nothing;
  const doubtful = await findDoubtfulFiles(head, gate);
  if (doubtful?.length === 0) return nothing;
  const runBase = (select: TestSelection): Promise<SuiteRun | InstallError> =>
    runOnBase(head.baseSuite, gate, { ...select, skipsChecks: true, fresh: false }).catch(
      (error: unknown) => {
        if (error instanceof InstallError) return error;
        throw error;
      },
    );
  // Files may fare otherwise alone than among the rest, so such a run can only clear them.
  const part = doubtful && (await runBase({ files: doubtful, lean: true }));
  const isClear =
    part &&
    !(part instanceof InstallError) &&
    hasPassed(part) &&
    (await compare(head, part, gate)).length === 0;
  if (isClear) return nothing;

  const base = part instanceof InstallError ? part : await runBase({ files: head.files });
  if (base instanceof InstallError) {
    const gap = `Whether the change keeps tests from running is unknown, since on the base ${base.message} ${base.remedy}`;
    // A base that cannot be installed anywhere has no tests that pass.
    return base.failure.kind === "offline" ? { findings: [], gaps: [gap] } : nothing;
  }
  return isComplete(base) ? { findings: await compare(head, base, gate), gaps: [] } : nothing;
}

async function compare(head: HeadRun, base: SuiteRun, gate: GateInput): Promise<Observation[]> {
  if (!namesFiles(head.run)) return findNewSkips(head, base, gate);
  const fileOf = ({ file = "" }: TestResult): string => file;
  const atHead = groupBy(head.run.tests, fileOf);
  const passed = groupBy(
    base.tests.filter((test) => hasRun(test) && test.status === "passed"),
    fileOf,
  );
  const texts = await gate.context.head.readAll(passed.keys());
  const findings = [...passed].flatMap(([file, before]) => {
    const now = (atHead.get(file) ?? []).filter(({ isStep }) => !isStep);
    const ran = new Set(now.filter(hasRun).map(keyOf));
    // Triage has the failures that stop other tests, and `integrity` has the files that were deleted.
    const isExplained = now.some(({ status, fatal }) => status === "broken" || fatal) || !texts.has(file);
    if (isExplained || before.every((test) => ran.has(keyOf(test)))) return [];
    return lossIn({ file, before, now, declared: testsDeclaredIn(file, texts.get(file)) }, gate) ?? [];
  });
  return [...findings, ...(await findDroppedFailures(base, atHead, gate))];
}

/**
 * Tests that fail without the change and, though still written, give no result with it: a marker may
 * deselect them.
 */
async function findDroppedFailures(
  base: SuiteRun,
  atHead: ReadonlyMap<string, TestResult[]>,
  { context }: GateInput,
): Promise<Observation[]> {
  const failed = groupBy(
    base.tests.filter((test) => hasRun(test) && test.status === "failed"),
    ({ file = "" }) => file,
  );
  const texts = await context.head.readAll(failed.keys());
  return [...texts].flatMap(([file, text]) => {
    const now = atHead.get(file) ?? [];
    if (!now.some(hasRun) || now.some(({ status, fatal }) => status === "broken" || fatal)) return [];
    const declared = testsDeclaredIn(file, text);
    const reported = new Set(now.map(ownNameOf));
    const test = failed
      .get(file)
      ?.find(
        (old) =>
          !reported.has(ownNameOf(old)) &&
          declared.some(({ name, marks }) => name === ownNameOf(old) && marks.length === 0),
      );
    if (!test) return [];
    return {
      rule: "failure-not-run",
      severity: "P2",
      blocks: "never",
      file,
      line: declarationOf({ ...test, line: undefined }, declared)?.line ?? 0,
      issue: `The test "${clip(test.name, 200)}" fails without this change, and with it is no longer run.`,
      suggestion:
        "Let it run again and fix what it finds. Look for a marker or a setting that leaves it out.",
      subject: test.name,
    };
  });
}

/** Results with no files have no stable names either, so they can only be counted. */
async function findNewSkips(
  { suite, run }: HeadRun,
  base: SuiteRun,
  gate: GateInput,
): Promise<Observation[]> {
  const skipsIn = ({ tests }: SuiteRun): number => tests.filter(({ status }) => status === "skipped").length;
  const more = skipsIn(run) - skipsIn(base);
  if (more <= 0 || !changesOnlySource(gate.change)) return [];
  const issue = `${describeSuite(suite)} skips ${count(more, "more test")} with this change than without it.`;
  return [{ ...(await suiteFinding(suite, gate, issue, FIND_THE_SKIP)), rule: "not-run" }];
}

/** A change to settings, dependencies or test helpers may mean to leave tests out. One to source alone does not. */
function changesOnlySource({ files }: Change): boolean {
  return files.every((file) => roleOf(file.path) === "source" || !effectsOf(file).includes("code"));
}

function lossIn(
  { file, before, now, declared }: FileResults,
  { change }: GateInput,
): Observation | undefined {
  const isEdited = isRewritten(file, change);
  const reported = new Set(now.map(ownNameOf));
  const ran = new Set(now.filter(hasRun).map(keyOf));
  const skipped = new Set(now.filter(({ status }) => status === "skipped").map(keyOf));
  // What an edit of the file itself removes or marks as skipped is for `integrity` to judge.
  const isStillWritten = (test: TestResult): boolean =>
    declared.some(({ name, marks }) => name === ownNameOf(test) && !(isEdited && marks.length > 0));
  const missing = before.filter((test) => !reported.has(ownNameOf(test)) && isStillWritten(test));
  const newlySkipped = isEdited
    ? []
    : before.filter((test) => skipped.has(keyOf(test)) && !ran.has(keyOf(test)));
  const lost = [...missing, ...newlySkipped];
  const [first] = lost;
  if (!first) {
    const fewer = before.length - now.filter(hasRun).length;
    return isEdited || fewer <= 0 ? undefined : fewerCases(file, fewer);
  }

  // A process that ends early may take the results that it has so far with it.
  const hasStarted =
    now.length > 0 || (isEdited && !change.files.some(({ path }) => roleOf(path) === "config"));
  // In Go and Rust, a condition in the file can leave its tests out of the build.
  const isCutShort = missing.length > 0 && hasStarted && !/\.(go|rs)$/.test(file);
  const blocks = changesOnlySource(change) || isCutShort;
  const subject =
    lost.length === 1
      ? `The test "${clip(first.name, 200)}" passes`
      : `${count(lost.length, "test")} in ${file} pass`;
  const outcome = missing.length > 0 ? "no longer run" : "skipped";
  return {
    rule: "not-run",
    severity: blocks ? "P1" : "P2",
    blocks: blocks ? "always" : "never",
    file,
    line: declarationOf({ ...first, line: undefined }, declared)?.line ?? 0,
    issue: `${subject} without this change, and with it ${lost.length === 1 ? "is" : "are"} ${outcome}.`,
    suggestion:
      missing.length > 0
        ? "Look for code that ends the process early, or a setting that leaves the tests out."
        : FIND_THE_SKIP,
    detail:
      lost.length > 1
        ? lost
            .slice(0, MOST_LISTED)
            .map(({ name }) => name)
            .join("\n")
        : undefined,
    subject: file,
  };
}

function fewerCases(file: string, fewer: number): Observation {
  return {
    rule: "fewer-cases",
    severity: "P2",
    blocks: "never",
    file,
    line: 0,
    issue: `${file} runs ${count(fewer, "case")} fewer with this change, though the file itself is unchanged.`,
    suggestion: "Check that the data or the list that it draws its cases from is meant to shrink.",
    subject: file,
  };
}
