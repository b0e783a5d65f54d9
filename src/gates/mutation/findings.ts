import type { Observation } from "../../core/finding.ts";
import type { GateResult } from "../../core/gates.ts";
import { groupBy } from "../../core/lists.ts";
import type { Mutant, MutantResult } from "../../core/mutation/mutant.ts";
import { tally } from "../../core/mutation/tally.ts";
import { clip, listSome, squeeze } from "../../core/text.ts";
import { isBesideProduct } from "../../languages/roles.ts";
import type { MutantQueue } from "./mutant-queue.ts";
import type { MutantEvidence } from "./witnesses.ts";

const LONGEST_QUOTE = 60;
const REMOVALS = ["drop-call", "drop-assignment", "empty-block"];

/** A finding for each mutant that lives, and the counts. */
export function describeResults(
  queue: MutantQueue,
  texts: ReadonlyMap<string, string>,
  evidence?: ReadonlyMap<Mutant, MutantEvidence>,
): GateResult {
  const decided = queue
    .decided()
    .filter(
      ({ mutant, result }) => result.kind === "killed" || counts(mutant, result, evidence?.get(mutant)),
    );
  const amountOf = (kind: MutantResult["kind"]): number =>
    decided.filter(({ result }) => result.kind === kind).length;
  const [killed, survived, uncovered] = [amountOf("killed"), amountOf("survived"), amountOf("uncovered")];
  const alive = decided
    .filter(({ result }) => result.kind === "survived" || result.kind === "uncovered")
    .map(({ mutant, result }) => ({
      mutant,
      finding: { ...findingOf(mutant, result, texts.get(mutant.file) ?? ""), ...evidence?.get(mutant) },
    }));
  const warned = alive.filter(({ finding }) => finding.severity === "P2").map(({ mutant }) => mutant);
  return {
    findings: alive.map(({ mutant, finding }) => {
      const outer = warned.find((other) => skipsAllOf(other, mutant));
      return outer ? asPartOf(outer, finding) : finding;
    }),
    ...tally({ killed, survived, uncovered }, amountOf("invalid")),
  };
}

function skipsAllOf(outer: Mutant, inner: Mutant): boolean {
  const end = REMOVALS.includes(outer.operator) ? outer.end : (outer.branchEnd ?? 0);
  return outer.file === inner.file && outer.line < inner.line && inner.end <= end;
}

/** When the tests pass without a whole statement or branch, a finding inside it has the same cause, so it is only a note. */
function asPartOf({ line }: Mutant, finding: Observation): Observation {
  const issue = `${finding.issue} The finding on line ${line} covers this code too.`;
  return { ...finding, issue, severity: "P3", blocks: "never" };
}

/** How many mutants each file of tests killed. */
export function countKills(queue: MutantQueue): Record<string, number> {
  const killers = queue.decided().flatMap(({ result }) => (result.kind === "killed" && result.by) || []);
  return Object.fromEntries([...groupBy(killers, String)].map(([file, { length }]) => [file, length]));
}

/** The old code is no weak spot unless something shows that it behaves differently. */
function counts(mutant: Mutant, { kind }: MutantResult, evidence?: MutantEvidence): boolean {
  if (mutant.operator !== "restore-old" || evidence?.witness) return true;
  const seemsEquivalent = evidence?.severity !== undefined;
  return !mutant.needsWitness && !seemsEquivalent && (kind === "survived" || kind === "uncovered");
}

/** A gap for the lines that no run compiled, if there are any. */
export function describeNotBuilt(queue: MutantQueue): string[] {
  const places = queue
    .decided()
    .filter(({ mutant, result }) => result.kind === "not-built" && !mutant.needsWitness)
    .map(({ mutant }) => `${mutant.file}:${mutant.line}`);
  if (places.length === 0) return [];
  return [
    `No test run compiles ${listSome([...new Set(places)])}, so its mutants were left out. ` +
      "If a feature or a build tag turns that code on, add it to test.command.",
  ];
}

function findingOf(mutant: Mutant, { kind }: MutantResult, text: string): Observation {
  const { file, start, original, replacement, isInherited } = mutant;
  const before = text.slice(0, start).split("\n");
  const cause = kind === "survived" ? "The tests still pass" : "No test runs this code, so none fails";
  const isMinor = isInherited || (kind === "uncovered" && isBesideProduct(file));
  return {
    rule: kind,
    file,
    line: before.length,
    column: (before.at(-1)?.length ?? 0) + 1,
    severity: isMinor ? "P3" : "P2",
    blocks: isMinor ? "never" : "always",
    issue: `${cause} when ${describeBreak(mutant)}.${isInherited ? " That code is older than this change." : ""}`,
    suggestion: mutant.missingTest,
    original,
    replacement,
    subject: `${original} → ${replacement}`,
  };
}

/** Completes "The tests still pass when …". */
export function describeBreak({ operator, original, replacement }: Mutant): string {
  const verb = operator === "restore-old" ? "goes back to the old" : "becomes";
  const effect = operator === "restore-old" ? replacement : effectOf(original, replacement);
  return `${quoted(original)} ${squeeze(effect) ? `${verb} ${quoted(effect)}` : "is removed"}`;
}

/** Go refuses a name that is not used, so its mutants keep the code that they switch off. That is only noise to a reader. */
function effectOf(original: string, replacement: string): string {
  const frame = replacement.replace(original, "…");
  if (frame === "if false { … }") return "";
  return /^\((true(?= \|\|)|false(?= &&)) \S\S (…|\(…\))\)$/.exec(frame)?.[1] ?? replacement;
}

function quoted(code: string): string {
  return `\`${clip(squeeze(code), LONGEST_QUOTE)}\``;
}
