// Joins the shares of a gate whose work was dealt in units, and checks that none was left undone.
import type { GateResult } from "../../core/gates.ts";
import { distinctBy, sumOf } from "../../core/lists.ts";
import { nameOfShard, type Shard, type TimedGate } from "../../core/shard.ts";
import { clip, listSome } from "../../core/text.ts";
import { type GateOutcome, rowOf } from "../outcome.ts";
import type { ShardVerdict } from "./match.ts";

type GateShare = GateResult & { shard: Shard };

const LONGEST_SUMMARY = 200;

/** Undefined if the gate was not divided. */
export function joinUnits(gate: TimedGate, parts: readonly ShardVerdict[]): GateOutcome | undefined {
  const shares = parts.flatMap(({ shard }): GateShare | [] => {
    const result = shard.shares[gate];
    return result ? { ...result, shard } : [];
  });
  if (shares.length === 0) return undefined;
  const own = <T extends { gate: string }>(items: readonly T[]): T[] =>
    items.filter((item) => item.gate === gate);
  const findings = distinctBy(own(parts.flatMap((part) => part.findings)), ({ id }) => id);
  const waived = distinctBy(own(parts.flatMap((part) => part.waived ?? [])), ({ id }) => id);
  const slowest = Math.max(...own(parts.flatMap(({ gates }) => gates)).map(({ ms }) => ms));
  return { row: rowOf(gate, joined(shares), findings, slowest), findings, waived };
}

function joined(shares: readonly GateShare[]): GateResult {
  const gathered = <T>(listOf: (result: GateResult) => T[] | undefined): T[] =>
    distinctBy(
      shares.flatMap((share) => listOf(share) ?? []),
      JSON.stringify,
    );
  const worked = shares.filter(({ skipped }) => skipped === undefined);
  const { gaps = [], faults = [] } = describeUndone(shares);
  // A shard that had some of the work knows best why nothing came of it.
  const telling = shares.find(({ work }) => Object.keys(work?.done ?? {}).length > 0) ?? shares[0];
  return {
    findings: [],
    summary: summarise(worked),
    skipped: worked.length === 0 ? telling?.skipped : undefined,
    waiting: shares.find(({ waiting }) => waiting)?.waiting,
    caveat: shares.find(({ caveat }) => caveat)?.caveat,
    gaps: [...gathered(({ gaps }) => gaps), ...gaps],
    faults: [...gathered(({ faults }) => faults), ...faults],
    leftOut: gathered(({ leftOut }) => leftOut),
    tools: gathered(({ tools }) => tools),
    notCompared: gathered(({ notCompared }) => notCompared),
    calls: shares.some(({ calls }) => calls !== undefined)
      ? sumOf(shares, ({ calls = 0 }) => calls)
      : undefined,
    cached: shares.every(({ cached }) => cached),
  };
}

/** The units that some shard knew of and none did. While a shard is missing, that is the fault to report. */
function describeUndone(shares: readonly GateShare[]): Pick<GateResult, "gaps" | "faults"> {
  const done = new Set(shares.flatMap(({ work }) => Object.keys(work?.done ?? {})));
  const undone = [...new Set(shares.flatMap(({ work }) => work?.units ?? []))].filter(
    (unit) => !done.has(unit),
  );
  if (undone.length === 0 || shares.length !== shares[0]?.shard.count) return {};
  const what = `No shard checked ${listSome(undone)}`;
  // A gate is passed over only after a failure, a time limit or --from, and none of those earns a receipt.
  const idle = shares.find(({ work, skipped, waiting }) => !work && (skipped ?? waiting));
  if (idle)
    return { gaps: [`${what}. In shard ${nameOfShard(idle.shard)}: ${idle.skipped ?? idle.waiting}.`] };
  const hasCrashed = shares.some(({ work }) => !work);
  const remedy = hasCrashed ? "" : " Give every shard the same --times, and run them all again.";
  return { faults: [`${what}.${remedy}`] };
}

function summarise(worked: readonly GateShare[]): string | undefined {
  const told = worked.filter(({ summary }) => summary);
  if (told.length <= 1) return told[0]?.summary;
  return clip(
    told.map(({ summary, shard }) => `${summary} in shard ${shard.index}`).join("; "),
    LONGEST_SUMMARY,
  );
}
