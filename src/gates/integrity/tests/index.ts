// Compares each test at the base with what became of it.

import type { SgNode } from "@ast-grep/napi";
import { claimOf } from "../../../core/behaviour/claim.ts";
import type { Change } from "../../../core/change.ts";
import type { Observation } from "../../../core/finding.ts";
import { groupBy } from "../../../core/lists.ts";
import { anyOf } from "../../../core/patterns.ts";
import { clip, count } from "../../../core/text.ts";
import { plainWordsIn } from "../../../core/words.ts";
import { scopeOf } from "../../../languages/data-flow.ts";
import { findCode, startOf } from "../../../languages/nodes.ts";
import { calledIn } from "../../../languages/tests/tokens.ts";
import type { GateContext } from "../../gate.ts";
import { roleOfChanged } from "../../scan.ts";
import type { IntegrityCheck } from "../check.ts";
import { asksForGreen } from "../intent.ts";
import { assertionProblems, type EditedTest, flawOf } from "./assertions.ts";
import { rowProblems } from "./cases.ts";
import { deletionProblems } from "./deletions.ts";
import { ExternalCases } from "./external-cases.ts";
import {
  assertsNothing,
  inventoryOf,
  inventoryOfExamples,
  isEnforced,
  type TestVersion,
} from "./inventory.ts";
import { mockedSubject } from "./mocks.ts";
import { MovedAssertions } from "./moved-assertions.ts";
import { pairTests, type TestPairing } from "./pairing.ts";
import { findUndoneCommit, findUntestedNames, isStillBuilt, removesPackageOf } from "./repository-reasons.ts";
import { suspected, type TestProblem, toFinding, unlessExplained } from "./rules.ts";
import { newSkipsAndFocus } from "./skips.ts";
import { SourceChanges } from "./source-changes.ts";
import { StatedReasons } from "./stated-reasons.ts";
import { callsUnknownLibrary } from "./unseen-checks.ts";

/** A test that says it only checks that nothing goes wrong needs no assertion. */
/** In Rust, a macro that is merely used is shown to compile. */
const RUST_MACRO = /\b(?!e?print|dbg|todo|unimplemented)\w+![([{]/;
const SMOKE = anyOf(
  /smoke|compiles?|import|\btypes?\b|bench|accept|allow|valid/i,
  /(\b|_)(no|not|never|without|doesn.?t)(\b|_)|NoError|NotThrow|NoPanic|DoesNot/i,
);

/** A title that promises more than that the code gets to its end. */
const PROMISES_RESULT = /\b(return|equal|compute|calculate|throw|raise|reject|refuse)s?\b/;

/** ava and tape want an assertion in every test, so this is how one says that it has none to make. */
const PASS = /^\w+\.pass\(/;

/** What taking back a commit does to tests. */
const CAUSED_BY_REVERTS = [
  "test-deleted",
  "assertion-removed",
  "assertion-weakened",
  "cases-dropped",
  "expected-value-edited",
];

const SAYS_REVERT = /\b(revert|undo|(roll|back|take)\w* ?(back|out)\b)/i;
const SAYS_FIX = /\b((bug|hot)?fix|bug)/i;

type Surroundings = Omit<EditedTest, "old" | "now">;

interface TestWithProblem {
  problem: TestProblem;
  entry: TestVersion;
}

export const checkWeakenedTests: IntegrityCheck = async (change, gateContext) => {
  const inventory = inventoryOf(change);
  const pairing = pairTests(inventory);
  const reported: TestWithProblem[] = [];
  const report = (entry: TestVersion, problems: TestProblem[]): void => {
    for (const problem of problems) reported.push({ problem, entry });
  };
  let context: Surroundings | undefined;
  const around = (): Surroundings => (context ??= surroundingsOf(change, pairing));

  for (const { old, now, isEdited } of pairing.pairs) {
    report(
      now,
      newSkipsAndFocus(now, old, () => around().stated),
    );
    if (!isEnforced(old) || !isEnforced(now)) continue;
    const mocked = mockedSubject(now, old, isEdited, () => around().reasons);
    report(now, mocked);
    if (!isEdited || mocked.length > 0) continue;
    const edit = { old, now, ...around() };
    report(now, [...assertionProblems(edit), ...rowProblems(edit)]);
  }

  // Examples come and go with the prose, so only one that stays is compared, and never blocks.
  const examples = pairTests(inventoryOfExamples(change));
  for (const { old, now, isEdited } of examples.pairs) {
    const problems = newSkipsAndFocus(now, old);
    if (isEdited && isEnforced(old) && isEnforced(now)) {
      const edits = assertionProblems({ ...around(), old, now, moved: new MovedAssertions(examples) });
      problems.push(...edits.filter(({ rule }) => rule === "expected-value-edited"));
    }
    report(
      now,
      problems.map((problem) => ({ ...problem, isCertain: false })),
    );
  }

  const added = new Set(pairing.added);
  const successors = new Set<TestVersion>();
  const remaining = pairing.gone.length > 0 ? inventory.after.filter(isEnforced) : [];
  const fingerprints = new Set(remaining.map(({ test }) => test.fingerprint));
  const externalCases = new ExternalCases(change, inventory.after);
  const hasDuplicate = ({ test }: TestVersion): boolean => fingerprints.has(test.fingerprint);
  const gone = pairing.gone.filter(isEnforced);
  let untested: Promise<Set<string>> | undefined;
  for (const old of gone) {
    const { at, problems } = await deletionProblems(old, {
      ...around(),
      added,
      externalCases,
      hasDuplicate,
      remaining,
      untested: () => (untested ??= findUntestedNames(gone, remaining, gateContext.head)),
    });
    report(at, at === old ? problems : [...newSkipsAndFocus(at, old), ...problems]);
    successors.add(at);
  }
  for (const now of added) {
    if (successors.has(now)) continue;
    report(now, [
      ...newSkipsAndFocus(now),
      ...(isEnforced(now)
        ? [
            ...mockedSubject(now, undefined, true, () => around().reasons),
            ...noAssertionProblems(now, change.intent),
          ]
        : []),
    ]);
  }
  const findings = await dropExplained(reported, pairing, change, gateContext);
  return { findings: mergeAlike(findings), gaps: inventory.gaps };
};

function surroundingsOf(change: Change, pairing: TestPairing): Surroundings {
  const [moved, reasons] = [new MovedAssertions(pairing), new SourceChanges(change)];
  const changesInputs = change.files.some((file) => ["config", "lock", "data"].includes(roleOfChanged(file)));
  const circumstances = { changesSource: reasons.hasAny, changesInputs, added: pairing.added, moved };
  return { moved, reasons, stated: new StatedReasons(change.intent, circumstances) };
}

/** Drops what the rest of the tree explains. It is read only now, when there is something to report. */
async function dropExplained(
  reported: TestWithProblem[],
  { added }: TestPairing,
  change: Change,
  { head, repository }: GateContext,
): Promise<Observation[]> {
  const findings: Observation[] = [];
  const keyOf = ({ problem, entry }: TestWithProblem): string =>
    `${problem.rule} ${problem.condition} ${entry.file.path}`;
  for (const alike of groupBy(reported, keyOf).values()) {
    const [{ problem, entry }] = alike as [TestWithProblem];
    const { rule, condition } = problem;
    if (rule === "test-deleted" && (await removesPackageOf(entry.file.path, change, head))) continue;
    const mayBeUndone = CAUSED_BY_REVERTS.includes(rule);
    if (!mayBeUndone && condition && (await isStillBuilt(condition, entry.file.path, head))) continue;
    const undone = mayBeUndone ? await findUndoneCommit(entry.file, change, repository) : undefined;
    if (undone !== undefined && isAnnounced(undone, change)) continue;
    // With new tests in their place, a fix is written anew and not taken back.
    if (undone === undefined || added.some(({ file }) => file === entry.file)) {
      findings.push(...alike.map((one) => toFinding(one.problem, one.entry)));
    } else {
      const what = `is taken out together with the code of the commit "${clip(undone, 80)}", which added it`;
      findings.push(toFinding(suspected("fix-undone", what, problem.line), entry));
    }
  }
  return findings;
}

/** Any stated change may replace a feature. Only a revert explains the loss of a fix. */
function isAnnounced(undoneSubject: string, { intent }: Change): boolean {
  return SAYS_REVERT.test(intent) || (claimOf(intent) === "changes" && !SAYS_FIX.test(undoneSubject));
}

/** A new test that cannot fail takes nothing away, so it is only suspicious. */
function noAssertionProblems(entry: TestVersion, intent: string): TestProblem[] {
  const { test, parsed } = entry;
  const { live, assertions, tokens } = entry.behaviour();
  if (
    live.length > 0 ||
    !parsed.language.testDialect?.assertionsIn ||
    test.node.text().includes("@ts-expect-error")
  )
    return [];
  // A body that is only a name is a macro or a shared function, whose assertions are elsewhere.
  if (test.body?.is("identifier") || checksArrival(entry) || callsOwnParameter(entry)) return [];
  const flawed = assertions.find(({ text }) => !PASS.test(text));
  const isTypeTest = /\b(Expect|Equal|satisfies)\b/.test(tokens.join(" "));
  const callsCode =
    calledIn(tokens).some((name) => name !== "pass") || RUST_MACRO.test(test.body?.text() ?? "");
  if (isTypeTest || (SMOKE.test(test.name) && callsCode && !flawed)) return [];
  if (flawed) return flawOf(flawed).map((problem) => ({ ...problem, isCertain: false }));
  const isParent = /\.(test|run)\(/i.test(test.body?.text() ?? "");
  if (!assertsNothing(entry) || isParent || callsUnknownLibrary(entry)) return [];
  // Most such tests are there to show that the code gets to its end.
  const isMeant =
    callsCode &&
    !PROMISES_RESULT.test(plainWordsIn(test.name).join(" ")) &&
    !asksForGreen(intent) &&
    !/coverage/i.test(intent);
  return [unlessExplained(isMeant, suspected("test-asserts-nothing", "asserts nothing"))];
}

/** `({ equal, end }) => …` takes its assertions from the runner, under names that no dialect follows. */
function callsOwnParameter({ test, behaviour }: TestVersion): boolean {
  const names: string[] =
    /^[^{]*\(\{([\w\s,]+)\}\)/.exec(test.body?.parent()?.text() ?? "")?.[1]?.match(/\w+/g) ?? [];
  return calledIn(behaviour().tokens).some((name) => names.includes(name) && !/^(end|plan|pass)$/.test(name));
}

/** A `t.pass()` in a callback or a branch fails the test by not being reached. */
function checksArrival({ test: { body }, parsed, behaviour }: TestVersion): boolean {
  const passes = behaviour().assertions.filter(
    ({ text, flaw }) => PASS.test(text) && flaw?.kind === "tautology",
  );
  if (!body || passes.length === 0) return false;
  const isInCallback = (call: SgNode): boolean => startOf(scopeOf(call, parsed) ?? body) > startOf(body);
  return (
    passes.some(({ conditions }) => conditions.length > 0) ||
    findCode(body, ["call_expression"], PASS).some(isInCallback)
  );
}

/**
 * One mark on a suite, or one edit of a helper, is one finding however many tests it touches.
 * So is one suspicion about a file. Each place that blocks is listed, since each needs fixing.
 */
function mergeAlike(findings: readonly Observation[]): Observation[] {
  const groups = groupBy(findings, ({ rule, file, line, severity, blocks }) =>
    [rule, severity, blocks === "always" ? line : "", file].join(" "),
  );
  return [...groups.values()].flatMap(([first, ...rest]) => {
    if (!first) return [];
    const tests = new Set(rest.map(({ subject }) => subject).filter((subject) => subject !== first.subject));
    const lines = [...new Set(rest.map(({ line }) => line))].filter((line) => line !== first.line);
    if (tests.size + lines.length === 0) return first;
    const others = tests.size > 0 ? count(tests.size, "other test") : count(lines.length, "other line");
    const places =
      lines.length > 0 ? ` (${lines.length > 1 ? "lines" : "line"} ${clip(lines.join(", "), 80)})` : "";
    return { ...first, issue: `${first.issue} The same goes for ${others}${places}.` };
  });
}
