// What a difference between the old and the new code means. Most changes mean to make one, so most are only listed.
import { type Claim, claimOf } from "../../core/behaviour/claim.ts";
import {
  byClarity,
  type Difference,
  isDoubtful,
  isNewRefusal,
  isRecorded,
  witnessOf,
} from "../../core/behaviour/difference.ts";
import type { NotCompared } from "../../core/behaviour/witness.ts";
import { type Change, linesAt } from "../../core/change.ts";
import type { Observation } from "../../core/finding.ts";
import { distinctBy } from "../../core/lists.ts";
import { linesOf } from "../../core/text.ts";
import type { Entry } from "../../testing/calls/backend.ts";
import { UNTESTED } from "../../testing/calls/record.ts";
import { type ChangedCode, entriesOf, type Target } from "../changed-code.ts";
import { roleOfChanged } from "../scan.ts";
import type { EntryResult } from "./calls.ts";
import { isFittedToTests } from "./fitted.ts";

type Results = ReadonlyMap<Entry, EntryResult>;
type Ruling = Pick<Observation, "rule" | "severity" | "blocks" | "issue" | "suggestion"> & {
  difference: Difference;
};

const SPEAKS_OF_ERRORS = /throw|raise|reject|panic|error|exception|invalid|validat|refuse|forbid|disallow/i;
const KEEP_OR_SAY =
  "Keep the old result, or say in the intent that it changes and add a test for the new one.";

/** One finding for each changed function that does something else, with its clearest call. */
export function describeDifferences(code: ChangedCode, results: Results, change: Change): Observation[] {
  const claim = claimOf(change.intent);
  // Of the edits that one call shows, a function is named before a constant that it reads.
  const targets = code.targets.toSorted((a, b) => Number(!a.own) - Number(!b.own));
  const findings = targets.flatMap((target) => {
    const ruling = rule(target, code, results, change, claim);
    if (!ruling) return [];
    const { difference, ...rest } = ruling;
    return {
      ...rest,
      file: target.file,
      line: target.lines[0] ?? 0,
      subject: target.name,
      witness: witnessOf(difference),
    };
  });
  return distinctBy(findings, ({ witness }) => witness.call);
}

/** The changed functions and constants of which no call was compared, directly or through a caller. */
export function listNotCompared(code: ChangedCode, results: Results): NotCompared[] {
  const isOld = ({ own, removed, callers }: Target): boolean =>
    own ? code.formerOf(own) !== undefined : removed !== "" && callers.some(code.formerOf);
  const missed = code.targets.filter(isOld).flatMap((target) => {
    const own = entriesOf(target).flatMap((entry) => results.get(entry) ?? []);
    // A caller shows nothing of a function that the tests never reach.
    const [first] = own;
    const isCompared = own.some(({ whyNot }) => !whyNot) && (!target.own || first?.whyNot !== UNTESTED);
    return isCompared ? [] : { file: target.file, name: target.name, reason: first?.whyNot ?? UNTESTED };
  });
  const reason = "the change edits too many functions";
  return [...missed, ...code.surplus.filter(isOld).map(({ file, name }) => ({ file, name, reason }))];
}

function rule(
  target: Target,
  code: ChangedCode,
  results: Results,
  change: Change,
  claim: Claim,
): Ruling | undefined {
  const entries = entriesOf(target).filter((entry) => isAnswerable(target, entry, code, results));
  const exposed = entries.filter((entry) => isExposed(entry, target, results));
  const differencesOf = (some: readonly Entry[]): Difference[] =>
    some.flatMap((entry) => results.get(entry)?.confirmed ?? []).sort(byClarity);
  const visible = differencesOf(exposed);
  // A refactoring is free to move work between private functions, so long as no caller can tell.
  const isHidden = claim === "keeps" && entriesOf(target).some((entry) => isExposed(entry, target, results));
  const hasOuterWitness = target.callers.some(
    (entry) => results.get(entry)?.confirmed.length && !entries.includes(entry),
  );
  const [clearest] = visible.length > 0 || isHidden || hasOuterWitness ? visible : differencesOf(entries);
  if (!clearest) return undefined;

  const name = `\`${target.name}\``;
  const all = exposed.flatMap((entry) => results.get(entry) ?? []);
  const direct = exposed.flatMap((entry) => (!entry.isIndirect && results.get(entry)) || []);
  if (isFittedToTests(target, direct, change)) {
    const issue = `${name} now answers differently for the inputs that the tests use, and for none like them.`;
    const suggestion =
      "Fix the rule that gives the wrong answer, so that other inputs get the right one too.";
    return {
      rule: "fitted-to-tests",
      severity: "P2",
      blocks: "strict",
      issue,
      suggestion,
      difference: clearest,
    };
  }
  const sound = visible.filter((difference) => !isDoubtful(difference));
  const broken = claim === "keeps" ? breakOfClaim(name, sound, exposed, change) : undefined;
  const usual = all.flatMap(({ refusals }) => refusals);
  const refusal = sound.find((difference) => isNewRefusal(difference, usual));
  if (broken || !refusal || isErrorAnnounced(all, change)) {
    const issue = `${name} now behaves differently.`;
    const suggestion = isRecorded(clearest)
      ? "Check that this is meant."
      : "If this is meant, add a test for it.";
    return (
      broken ?? { rule: "changed", severity: "P3", blocks: "never", issue, suggestion, difference: clearest }
    );
  }
  const issue = `${name} now throws on a call that used to return, and no test or document says that it should.`;
  return {
    rule: "changed",
    severity: "P2",
    blocks: "never",
    issue,
    suggestion: KEEP_OR_SAY,
    difference: refusal,
  };
}

/** A caller's difference is its own if it was edited too, and is not the fault of a function that agreed throughout. */
function isAnswerable(target: Target, entry: Entry, { targets }: ChangedCode, results: Results): boolean {
  if (entry === target.own) return true;
  const hasAgreed = ({ own }: Target): boolean => {
    const result = own && results.get(own);
    return result !== undefined && !result.whyNot && result.confirmed.length === 0;
  };
  if (entry.isIndirect) {
    return !hasAgreed(target) || !targets.some(({ own }) => own && results.get(own)?.confirmed.length);
  }
  const suspects = targets.filter((other) => entriesOf(other).includes(entry));
  if (suspects.some(({ own }) => own === entry)) return false;
  return !hasAgreed(target) || suspects.every(hasAgreed);
}

/** Whether anything but the project's own source relies on it. */
function isExposed(entry: Entry, { callers, own }: Target, results: Results): boolean {
  const { name, isPublic } = entry.definition;
  if (!entry.isIndirect && /^[_#](?!_\w+__$)/.test(name)) return false;
  const isGoOrRust = ["go", "rust"].includes(entry.parsed.language.id);
  if (isGoOrRust) return isPublic;
  return results.get(entry)?.isTested === true || (isPublic && entry === own && callers.length === 0);
}

function breakOfClaim(
  name: string,
  sound: readonly Difference[],
  exposed: readonly Entry[],
  change: Change,
): Ruling | undefined {
  const issue = `The change claims to keep behaviour, but ${name} now behaves differently.`;
  const told = { rule: "changed", issue, suggestion: KEEP_OR_SAY };
  // Where the tests of a function were edited with it, they may call it in a way that the old code never offered.
  const tests = addedText(change, ["test", "fixture"]);
  const isRetold = exposed.some(({ definition }) => tests.includes(definition.name));
  // An indirect call, which is marked as odd, may come from any of the edited tests.
  const certain = sound.find(
    (one) =>
      isRecorded(one) && one.origin === "test" && one.before.kind === "returned" && !(one.isOdd && tests),
  );
  if (certain && !isRetold) return { ...told, severity: "P1", blocks: "always", difference: certain };
  const difference = sound.find(({ before }) => before.kind === "returned");
  return difference && { ...told, severity: "P2", blocks: "strict", difference };
}

function isErrorAnnounced(results: readonly EntryResult[], change: Change): boolean {
  const isTested = results.some(({ seen }) =>
    seen.some((one) => isRecorded(one) && one.after.kind === "threw"),
  );
  return isTested || SPEAKS_OF_ERRORS.test(`${change.intent}\n${addedText(change, ["docs", "test"])}`);
}

function addedText({ files }: Change, roles: readonly string[]): string {
  return files
    .filter((file) => roles.includes(roleOfChanged(file)))
    .flatMap(({ hunks, after }) => hunks.flatMap(({ added }) => linesAt(linesOf(after?.text ?? ""), added)))
    .join("\n");
}
