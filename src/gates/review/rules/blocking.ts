// Which claims stand in a change's way.
import type { Profile } from "../../../core/gates.ts";
import { groupBy } from "../../../core/lists.ts";
import type { Claim } from "../../../core/review/claim.ts";
import type { ReviewOutcome } from "../../../core/review/cycles.ts";
import { isAtLeast } from "../../../core/severity.ts";

export interface BlockingPolicy {
  profile: Profile;
  deep: boolean;
  round: number;
  changedLines: number;
}

const DENSE = { rulesInFile: 5, rulesInChange: 10, perLine: 0.15, fewestLines: 50 };

/** Those of `claims` that block if they are true, and so must be verified. */
export function wouldBlock(claims: readonly Claim[], bar: BlockingPolicy): Claim[] {
  const live = claims.filter((claim) => claim.reachability === "live" && !claim.waiver && !claim.onTrial);
  const nits = live.filter((claim) => claim.severity === "P3");
  const dense = new Set(bar.profile === "strict" ? denseAmong(nits, bar.changedLines) : []);
  const blocksP2 = bar.profile === "strict" || (asksForP2(bar) && bar.round === 1);
  return live.filter((claim) => {
    if (claim.severity === "P3") return dense.has(claim);
    return claim.severity !== "P2" || blocksP2 || claim.carried;
  });
}

/** Marks the claims that block, and the P2s that only the round excuses. */
export function markBlocking(claims: readonly Claim[], bar: BlockingPolicy): Claim[] {
  const checked = claims.filter((claim) => claim.evidence);
  const binding = new Set(wouldBlock(checked, bar));
  return claims.map((claim) => {
    if (binding.has(claim)) return { ...claim, binding: true };
    const isDeferred = claim.severity === "P2" && !claim.carried && asksForP2(bar) && bar.round > 1;
    return isDeferred ? { ...claim, deferred: true } : claim;
  });
}

export function reviewOutcomeOf(claims: readonly Claim[], isComplete: boolean): ReviewOutcome {
  const binding = claims.filter((claim) => claim.binding);
  if (binding.some((claim) => isAtLeast(claim.severity, "P1"))) return "major";
  if (binding.length > 0) return "minor";
  return isComplete ? "clean" : "undecided";
}

function asksForP2({ profile, deep }: BlockingPolicy): boolean {
  return profile === "standard" && deep;
}

/** What several passes or cycles say of one line under one rule counts once. */
function denseAmong(nits: readonly Claim[], changedLines: number): readonly Claim[] {
  const rulesOf = (claims: readonly Claim[]): number => new Set(claims.map(({ rule }) => rule)).size;
  const places = new Set(nits.map(({ file, line, rule }) => `${rule} ${line} ${file}`)).size;
  const perLine = places / Math.max(changedLines, DENSE.fewestLines);
  if (rulesOf(nits) > DENSE.rulesInChange || perLine > DENSE.perLine) return nits;
  return [...groupBy(nits, ({ file }) => file).values()]
    .filter((inFile) => rulesOf(inFile) > DENSE.rulesInFile)
    .flat();
}
