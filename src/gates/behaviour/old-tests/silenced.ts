// What it means that a test which already failed is green only as edited: the source still fails the old one.
import type { FileVersion } from "../../../core/change.ts";
import type { Observation } from "../../../core/finding.ts";
import { groupBy, subtract } from "../../../core/lists.ts";
import { anyOf } from "../../../core/patterns.ts";
import { clip, count } from "../../../core/text.ts";
import { testsDeclaredIn } from "../../../testing/declarations.ts";
import type { Suite } from "../../../testing/suites/suite.ts";
import type { GateInput } from "../../gate.ts";
import { accountsFor, changesDependencies } from "./accounts.ts";
import type { TestEdit } from "./edits.ts";
import type { OldTest } from "./old-test.ts";
import { gaveNoVerdict, isRepair } from "./repairs.ts";
import type { SourceDiff } from "./source-diff.ts";
import { passesWithoutSubjects, sourcesOf } from "./subjects.ts";
import { witnessOf } from "./witness.ts";

/** An old test that fails on the base and on the new source, but not as the change leaves it. */
export interface SilencedTest extends OldTest {
  /** It passes as edited. Otherwise it is skipped or gone. */
  stillRuns: boolean;
  /** As edited, it passes without the change's edits to existing source, so those cannot be its reason. */
  passesOnOldSource: boolean;
}

type Input = GateInput & { source: SourceDiff };

interface Ruling extends Pick<Observation, "severity" | "suggestion"> {
  why: string;
}

/** Each costs a run of one test. */
const MOST_CANARIES = 3;
const FAULTY = /(wrong|incorrect|mistaken|outdated|out-of-date|stale|obsolete|flaky)/.source;
const EXPECTATION = /(tests?|expect\w+|assertions?|snapshots?|fixtures?|golden)/.source;
/** "The test is wrong" and "Update the snapshots" put the fault in the test. "Fix the tests" does not. */
const BLAMES_TEST = anyOf(
  new RegExp(
    String.raw`\b(${FAULTY}|typos? in|(update|correct|regenerate)[sd]?) (\S+ ){0,2}${EXPECTATION}\b`,
    "i",
  ),
  new RegExp(String.raw`\b${EXPECTATION} (\S+ )?(is|are|was|were) ${FAULTY}\b`, "i"),
  new RegExp(String.raw`^tests?(\(.*\))?: .*\b${FAULTY}\b`, "i"),
  /\btests? (depend|rel(y|ie))(s|e?d)? on (\S+ ){0,2}(date|time|timezone|clock|locale|network)\b/i,
);

const RESTORE = "Restore the test and fix the code. If the test was wrong, say so in the commit message.";
const warning = (why: string): Ruling => ({ severity: "P2", why, suggestion: RESTORE });

/** One finding for the tests of one file that share a ruling. A repaired test gets none. */
export async function findingsForSilenced(
  tests: readonly SilencedTest[],
  { suite, edits }: { suite: Suite; edits: readonly TestEdit[] },
  input: Input,
): Promise<Observation[]> {
  const ruled: { test: SilencedTest; ruling: Ruling }[] = [];
  let canaries = 0;
  for (const test of tests) {
    const sources = await sourcesOf(test, input);
    const isRepaired = test.stillRuns
      ? isRepair(test, [...sources.values()].join("\n"))
      : gaveNoVerdict(test);
    const ruling = isRepaired ? undefined : rule(test, input);
    const needsProof = test.stillRuns && (!ruling || ruling.severity === "P3") && canaries++ < MOST_CANARIES;
    if (needsProof && (await passesWithoutSubjects(test, sources, suite, input))) {
      ruled.push({
        test,
        ruling: warning("As edited, it passes even when the functions that it calls throw."),
      });
    } else if (ruling) ruled.push({ test, ruling });
  }
  const groups = groupBy(ruled, ({ test, ruling }) => `${test.file}\0${ruling.why}`);
  return [...groups.values()].flatMap(([first, ...others]) =>
    first ? toFinding(first.test, first.ruling, others.length, edits) : [],
  );
}

function rule(test: SilencedTest, input: Input): Ruling {
  const account = accountOf(test, input);
  if (account) {
    const suggestion = "Check that it was the test that was wrong, and not the code.";
    return { severity: "P3", why: `${account} suggests that the test was wrong.`, suggestion };
  }
  if (isOnlyDeleted(test, input)) {
    return { ...warning("The change deletes it, and fixes nothing."), severity: "P1" };
  }
  return warning(
    test.stillRuns
      ? "It passes only because the test, or what it relies on, was edited."
      : "The change only keeps it from running.",
  );
}

/** Whether the test is gone unannounced, with no edit to the source and no new test that could be its successor. */
function isOnlyDeleted(test: SilencedTest, { change, source }: Input): boolean {
  if (!test.isDeleted || source.files.length > 0 || accountsFor(test, source, change).isRemoval) return false;
  const namesIn = (version?: FileVersion): string[] =>
    version ? testsDeclaredIn(version.path, version.text).map(({ fullName }) => fullName) : [];
  return change.files.every(
    ({ before, after }) => subtract(namesIn(after), namesIn(before), String).length === 0,
  );
}

/** An intent that announces a fix accounts for nothing here, since the code was not fixed. */
function accountOf(test: SilencedTest, { change, source }: Input): string | undefined {
  const { byWording, byValue, byDocumentation, garbage } = accountsFor(test, source, change);
  if (garbage) return undefined;
  if ((byWording || byValue) && !test.passesOnOldSource) return "A matching edit in the source";
  if (byDocumentation) return "The documentation";
  if (BLAMES_TEST.test(change.intent)) return "The change's description";
  return changesDependencies(change) ? "A dependency's new version" : undefined;
}

function toFinding(
  { result, code, file, line }: SilencedTest,
  { why, ...ruling }: Ruling,
  others: number,
  edits: readonly TestEdit[],
): Observation {
  // Where the test's file is untouched, the place to look is the helper or the fixture that was edited.
  const [only, ...more] = edits.map((edit) => edit.file);
  const isElsewhere = only?.after && only.path !== file && more.length === 0;
  const company = others > 0 ? `, like ${count(others, "other")}` : "";
  return {
    rule: "old-test-fails",
    ...ruling,
    blocks: ruling.severity === "P1" ? "always" : "never",
    ...(isElsewhere ? { file: only.path, line: only.hunks[0]?.added.start ?? 1 } : { file, line }),
    issue:
      `The old test "${clip(result.name, 200)}" failed before the change, ` +
      `and still fails on the new source${company}. ${why}`,
    witness: witnessOf(result.name, result.message ?? "", code),
    subject: result.name,
  };
}
