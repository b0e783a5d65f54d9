import { type Batch, inOrderOf } from "../../core/review/batches.ts";
import { type Bar, outcomeOf, ruled, wouldBlock } from "../../core/review/blocking.ts";
import type { Claim } from "../../core/review/claim.ts";
import { advance, type Schedule, startOf } from "../../core/review/cycles.ts";
import { distinct } from "../../core/review/merge.ts";
import { identityOf } from "../../core/review/tracking.ts";
import { waiverOf } from "../../core/review/waiving.ts";
import { linesOf } from "../../core/text.ts";
import { type Pass, runPass } from "./pass.ts";
import { drop, inTurns, isComplete, type Session, type SourcedClaim } from "./session.ts";
import { verify } from "./verify.ts";

interface Course {
  schedule: Schedule<Omit<Pass, "cycle">>;
  batches: readonly Batch[];
  bar: Bar;
  keptCycles: number;
  /** Open claims from other versions of the code. No cycle is clean while one of them blocks. */
  inherited: readonly Claim[];
}

/** Drives the cycle machine. A run that follows another replays it from remembered replies, up to where it stopped. */
export async function runCycles(
  { schedule, batches, bar, keptCycles, inherited }: Course,
  session: Session,
): Promise<{ claims: Claim[]; cleanCycles: number }> {
  const verified = new Set<SourcedClaim>();
  let found: SourcedClaim[] = [];
  let position = startOf(schedule, keptCycles);
  while (!position.isOver) {
    const cycle = position.cleanCycles + 1;
    const readings = await inTurns(schedule.stages[position.stage] ?? [], (pass) =>
      runPass({ ...pass, cycle }, inOrderOf(cycle, batches), session),
    );
    session.passes.push(...readings.flatMap(({ record }) => record ?? []));
    found = withWaivers(distinct([...found, ...readings.flatMap(({ claims }) => claims)]), session);
    // A downgrade can make the P3s dense, and then they are due in their turn.
    for (let due = dueAmong(found); due.length > 0; due = dueAmong(found)) {
      found = withWaivers(await afterVerifying(due, found), session);
    }
    const claims = ruled(withOpen(claimsOf(found), inherited), bar);
    position = advance(schedule, position, outcomeOf(claims, isComplete(session)));
  }
  return { claims: claimsOf(found), cleanCycles: position.cleanCycles };

  function dueAmong(all: readonly SourcedClaim[]): SourcedClaim[] {
    const due = new Set(wouldBlock([...claimsOf(all), ...inherited], bar));
    return all.filter((sourced) => due.has(sourced.claim) && !verified.has(sourced));
  }

  async function afterVerifying(due: SourcedClaim[], all: readonly SourcedClaim[]): Promise<SourcedClaim[]> {
    const rulings = await inTurns(due, (sourced) => verify(sourced, session));
    return all.flatMap((sourced) => {
      const ruling = rulings[due.indexOf(sourced)];
      if (!ruling) return [sourced];
      if (ruling.kind === "dropped") {
        drop(session, sourced.claim, ruling.reason);
        return [];
      }
      const kept = { ...sourced, claim: ruling.claim };
      verified.add(kept);
      return [kept];
    });
  }
}

/** A claim that is already open is not listed twice, and is not softened by being made again. */
export function withOpen(fresh: readonly Claim[], open: readonly Claim[]): Claim[] {
  const known = new Set(open.map(identityOf));
  return [...open, ...fresh.filter((claim) => !known.has(identityOf(claim)))];
}

/** Marks the claims that a waiver covers, and returns the others as they came. */
export function withWaivers<T extends { claim: Claim }>(
  items: readonly T[],
  { change, context }: Session,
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
