import type { Claim } from "../../core/review/claim.ts";
import { advance, type CycleSchedule, startOf } from "../../core/review/cycles.ts";
import { claimIdentity } from "../../core/review/tracking.ts";
import { linesOf } from "../../core/text.ts";
import type { PlannedPass } from "./lenses.ts";
import { type PassResult, runPass } from "./pass.ts";
import { orderForCycle, type ReviewBatch } from "./rules/batches.ts";
import { type BlockingPolicy, markBlocking, reviewOutcomeOf, wouldBlock } from "./rules/blocking.ts";
import { waiverOf } from "./rules/claim-waivers.ts";
import { distinctClaims } from "./rules/merge-claims.ts";
import { Rulings } from "./rulings.ts";
import { changedText, isComplete, mapConcurrently, type ReviewSession } from "./session.ts";

interface CyclePlan {
  schedule: CycleSchedule<PlannedPass>;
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
  const rulings = new Rulings(session);
  const dueAmong = (claims: Claim[]): Claim[] => wouldBlock([...claims, ...inherited], bar);
  let made: Claim[] = [];
  let standing: Claim[] = [];
  let position = startOf(schedule, keptCycles);
  while (!position.isOver) {
    const cycle = position.cleanCycles + 1;
    const results = await runStage(schedule.stages[position.stage] ?? [], (pass) =>
      runPass({ ...pass, cycle }, orderForCycle(cycle, batches), session),
    );
    session.passes.push(...results.flatMap(({ record }) => record ?? []));
    session.accounts.push(...results.flatMap(({ account }) => account ?? []));
    made = withWaivers(distinctClaims([...made, ...results.flatMap(({ claims }) => claims)]), session);
    // A waiver for a milder finding may cover a claim once it is downgraded.
    standing = withWaivers(await rulings.settle(made, dueAmong), session);
    const claims = markBlocking(withOpen(standing, inherited), bar);
    position = advance(schedule, position, reviewOutcomeOf(claims, isComplete(session)));
  }
  return { claims: standing, cleanCycles: position.cleanCycles };
}

/** The first pass runs alone, so that the others find the material in the provider's prompt cache. */
async function runStage(
  passes: readonly PlannedPass[],
  run: (pass: PlannedPass) => Promise<PassResult>,
): Promise<PassResult[]> {
  const first = await mapConcurrently(passes.slice(0, 1), run);
  return [...first, ...(await mapConcurrently(passes.slice(1), run))];
}

/** A claim that is already open is not listed twice, and is not softened by being made again. */
export function withOpen(fresh: readonly Claim[], open: readonly Claim[]): Claim[] {
  const known = new Set(open.map(claimIdentity));
  return [...open, ...fresh.filter((claim) => !known.has(claimIdentity(claim)))];
}

/** Marks the claims that a waiver covers, and returns the others as they came. */
export function withWaivers(claims: readonly Claim[], session: ReviewSession): Claim[] {
  return claims.map((claim) => {
    const line = linesOf(changedText(claim.file, session))[claim.line - 1];
    const waiver = waiverOf(claim, claims, session.context.waivers, line);
    return waiver ? { ...claim, waiver } : claim;
  });
}
