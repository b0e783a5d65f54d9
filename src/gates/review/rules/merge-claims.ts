import type { Observation } from "../../../core/finding.ts";
import { distinctBy } from "../../../core/lists.ts";
import { blocksAt, type Claim } from "../../../core/review/claim.ts";
import { bySeverity } from "../../../core/severity.ts";
import { byText, squeeze } from "../../../core/text.ts";
import { claimKey } from "./claim-waivers.ts";

const NEAR_LINES = 5;

type ClaimGroup = [Claim, ...Claim[]];

/** One of each claim that a pass made twice, as it may where the parts of a split file overlap. */
export function distinctClaims<T extends { claim: Claim }>(items: readonly T[]): T[] {
  const gravestFirst = items.toSorted((a, b) => bySeverity(a.claim.severity, b.claim.severity));
  return distinctBy(gravestFirst, ({ claim }) =>
    JSON.stringify([claim.pass, claim.file, claim.line, squeeze(claim.issue)]),
  );
}

/** Makes one finding of what different passes say about one place. No claim is lost or outvoted. */
export function mergeClaims(claims: readonly Claim[]): Observation[] {
  const groups: ClaimGroup[] = [];
  for (const claim of claims.toSorted(byPlace)) {
    const group = groups.find((candidate) => belongs(claim, candidate));
    if (group) group.push(claim);
    else groups.push([claim]);
  }
  return groups.map(observationOf);
}

/** Distance is measured from the group's first line, so that nearness does not chain. */
function belongs(claim: Claim, group: ClaimGroup): boolean {
  const [first] = group;
  const isNear = first.file === claim.file && claim.line - first.line <= NEAR_LINES;
  return (
    isNear && first.waiver === claim.waiver && group.some((other) => sourceOf(other) !== sourceOf(claim))
  );
}

/** What one reading says twice about a place is two defects. What two readings say may be one. */
function sourceOf({ pass, cycle, carried = false }: Claim): string {
  return `${pass} ${cycle} ${carried}`;
}

/** A total order, so that it never matters which pass answered first. */
function byPlace(a: Claim, b: Claim): number {
  const textOf = (claim: Claim): string =>
    JSON.stringify([claim.file, claim.pass, claim.cycle, claim.issue, claim.quote, claim.severity, claim]);
  return a.line - b.line || byText(textOf(a), textOf(b));
}

/** A checked claim leads, so that an unchecked one never lends its severity to a finding that blocks. */
function byWeight(a: Claim, b: Claim): number {
  return (
    Number(blocksOf(b) === "always") - Number(blocksOf(a) === "always") ||
    bySeverity(a.severity, b.severity) ||
    Number(b.evidence !== undefined) - Number(a.evidence !== undefined)
  );
}

function blocksOf(claim: Claim): Observation["blocks"] {
  if (claim.binding) return "always";
  return claim.evidence ? blocksAt(claim.severity) : "never";
}

function observationOf(group: ClaimGroup): Observation {
  const passes = [...new Set(group.map((claim) => claim.pass))];
  const [lead, ...others] = group.sort(byWeight);
  const { pass: _pass, cycle: _cycle, carried: _carried, binding: _binding, quote, ...report } = lead;
  const alsoSaid = others.map(
    (claim) => `Line ${claim.line} (${claim.severity}, ${claim.pass}): ${claim.issue}`,
  );
  return {
    ...report,
    subject: quote,
    passes,
    claims: group.map((claim) => {
      const { pass, line, severity, issue, model, lens } = claim;
      return { key: claimKey(claim), pass, line, severity, issue, model, lens };
    }),
    reachability: group.some((claim) => claim.reachability === "live") ? "live" : "latent",
    evidence: lead.evidence ?? { status: "UNPROBED", text: "No verifier has checked this claim." },
    blocks: blocksOf(lead),
    ...(alsoSaid.length > 0 && { detail: alsoSaid.join("\n") }),
  };
}
