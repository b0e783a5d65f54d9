import type { Claim } from "../../core/review/claim.ts";
import { advance, type CycleSchedule, startOf } from "../../core/review/cycles.ts";
import { claimIdentity } from "../../core/review/tracking.ts";
import { linesOf } from "../../core/text.ts";
import { type ReviewPass, runPass } from "./pass.ts";
import { orderForCycle, type ReviewBatch } from "./rules/batches.ts";
import { type BlockingPolicy, markBlocking, reviewOutcomeOf, wouldBlock } from "./rules/blocking.ts";
import { waiverOf } from "./rules/claim-waivers.ts";
import { distinctClaims } from "./rules/merge-claims.ts";
import { dropClaim, isComplete, mapConcurrently, type ReviewSession, type SourcedClaim } from "./session.ts";
import { verifyClaim } from "./verify.ts";

interface CyclePlan {
  schedule: CycleSchedule<Omit<ReviewPass, "cycle">>;
  batches: readonly ReviewBatch[];
  bar: BlockingPolicy;
  keptCycles: number;
  /** Open claims from other versions of the code. No cycle is clean while one of them blocks. */
  inherited: readonly Claim[];
}

/** Drives the cycle machine. A run that follows another replays it from remembered replies, up to where it stopped. */
export async function runCycles(
  { schedule, batches, bar, keptCycles, inherited }: CyclePlan,
  session: ReviewSession,
): Promise<{ claims: Claim[]; cleanCycles: number }> {
  const verified = new Set<SourcedClaim>();
  let found: SourcedClaim[] = [];
  let position = startOf(schedule, keptCycles);
  while (!position.isOver) {
    const cycle = position.cleanCycles + 1;
    const readings = await mapConcurrently(schedule.stages[position.stage] ?? [], (pass) =>
      runPass({ ...pass, cycle }, orderForCycle(cycle, batches), session),
    );
    session.passes.push(...readings.flatMap(({ record }) => record ?? []));
    found = withWaivers(distinctClaims([...found, ...readings.flatMap(({ claims }) => claims)]), session);
    // A downgrade can leave so many P3s that they block, and then they must be verified too.
    for (let due = dueAmong(found); due.length > 0; due = dueAmong(found)) {
      found = withWaivers(await afterVerifying(due, found), session);
    }
    const claims = markBlocking(withOpen(claimsOf(found), inherited), bar);
    position = advance(schedule, position, reviewOutcomeOf(claims, isComplete(session)));
  }
  return { claims: claimsOf(found), cleanCycles: position.cleanCycles };

  function dueAmong(all: readonly SourcedClaim[]): SourcedClaim[] {
    const due = new Set(wouldBlock([...claimsOf(all), ...inherited], bar));
    return all.filter((sourced) => due.has(sourced.claim) && !verified.has(sourced));
  }

  async function afterVerifying(due: SourcedClaim[], all: readonly SourcedClaim[]): Promise<SourcedClaim[]> {
    const decisions = await mapConcurrently(due, (sourced) => verifyClaim(sourced, session));
    return all.flatMap((sourced) => {
      const decision = decisions[due.indexOf(sourced)];
      if (!decision) return [sourced];
      if (decision.kind === "dropped") {
        dropClaim(session, sourced.claim, decision.reason);
        return [];
      }
      const kept = { ...sourced, claim: decision.claim };
      verified.add(kept);
      return [kept];
    });
  }
}

/** A claim that is already open is not listed twice, and is not softened by being made again. */
export function withOpen(fresh: readonly Claim[], open: readonly Claim[]): Claim[] {
  const known = new Set(open.map(claimIdentity));
  return [...open, ...fresh.filter((claim) => !known.has(claimIdentity(claim)))];
}

/** Marks the claims that a waiver covers, and returns the others as they came. */
export function withWaivers<T extends { claim: Claim }>(
  items: readonly T[],
  { change, context }: ReviewSession,
): T[] {
  const all = items.map(({ claim }) => claim);
  return items.map((item) => {
    const { file, line } = item.claim;
    const text = change.files.find(({ path }) => path === file)?.after?.text ?? "";
    const waiver = waiverOf(item.claim, all, context.waivers, linesOf(text)[line - 1]);
    return waiver ? { ...item, claim: { ...item.claim, waiver } } : item;
  });
}

function claimsOf(found: readonly SourcedClaim[]): Claim[] {
  return found.map(({ claim }) => claim);
}
