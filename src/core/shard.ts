// How a run is divided between machines that share nothing but the change.
import { UsageError } from "./errors.ts";
import type { GateMode, GateName, GateResult } from "./gates.ts";
import { sumOf } from "./lists.ts";
import { byText } from "./text.ts";
import type { ListedWaiver } from "./waiver.ts";

/** Part `index` of `count`, from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** The gates whose work is dealt in named units, by how long each took before. */
export const TIMED_GATES = ["tests", "behaviour"] as const;
export type TimedGate = (typeof TIMED_GATES)[number];

/** Milliseconds, by the name of a unit of work. */
export type UnitTimes = Record<string, number>;
export type RecordedTimes = Partial<Record<TimedGate, UnitTimes>>;

/** The shard whose part a gate is to do, and the times by which its work is dealt. */
export interface Share extends Shard {
  times?: UnitTimes;
}

/** What decides on a receipt, and goes on it, besides the verdict. */
export interface ReceiptGrounds {
  /** Why the tree may have no receipt at all, and why this run earns none. */
  unproven?: string;
  shortfall?: string;
  gatesOff: GateName[];
  environment: { kind: "program" | "dependencies"; name: string; digest: string }[];
}

/** What a shard's verdict carries for `merge`. */
export interface ShardRecord extends Shard {
  version: 2;
  proofmark: string;
  job: string;
  /** A digest of each thing that the shards of one run must agree on, by the name that an error gives it. */
  terms: Record<string, string>;
  /** The gates that this shard left to the first. */
  elsewhere: GateName[];
  /** What `mutation` saw of its share. Ids and waivers depend on the other shares, so `merge` rules on it anew. */
  mutation?: { mode: GateMode; result: GateResult };
  /** What each other divided gate said of its share. The findings are the verdict's. */
  shares: Partial<Record<TimedGate, GateResult>>;
  grounds: ReceiptGrounds;
  /** Every waiver that is in force or that the change adds. */
  waivers: ListedWaiver[];
}

const MOST_SHARDS = 10_000;

export function isShard({ index, count }: Shard): boolean {
  return [index, count].every(Number.isInteger) && index >= 1 && index <= count && count <= MOST_SHARDS;
}

export function checkShard(shard: Shard, written = nameOfShard(shard)): Shard {
  if (isShard(shard)) return shard;
  throw new UsageError(
    `"${written}" is not a shard.`,
    `Write I/N, where N is how many there are (${MOST_SHARDS} at most) and I runs from 1 to N: "--shard 2/4".`,
  );
}

export function parseShard(text: string): Shard {
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text.trim()) ?? [];
  return checkShard({ index: Number(index), count: Number(count) }, text);
}

export function nameOfShard({ index, count }: Shard): string {
  return `${index}/${count}`;
}

/**
 * One shard's items, or all of them for a whole run. Each goes to the shard with the least weight so far, so that
 * neighbours, which tend to cost alike, are spread, and no two shards differ by more than the heaviest item.
 */
export function shareOf<T>(items: readonly T[], weightOf: (item: T) => number, shard?: Shard): T[] {
  if (!shard) return [...items];
  const loads = new Array<number>(Math.min(shard.count, items.length)).fill(0);
  return items.filter((item) => {
    const least = Math.min(...loads);
    const lightest = loads.indexOf(least);
    loads[lightest] = least + weightOf(item);
    return lightest === shard.index - 1;
  });
}

/**
 * One shard's units. The longest are dealt first, and from the last shard backwards, since the first has other gates
 * to run. A unit with no recorded time counts as an average one. The order of `units` makes no difference.
 */
export function unitsOf(units: readonly string[], { index, count, times = {} }: Share): string[] {
  const recorded = new Map(Object.entries(times));
  const known = units.flatMap((unit) => recorded.get(unit) ?? []);
  const average = known.length > 0 ? sumOf(known, (ms) => ms) / known.length : 1;
  const timeOf = (unit: string): number => recorded.get(unit) ?? average;
  const longestFirst = units.toSorted((a, b) => timeOf(b) - timeOf(a) || byText(a, b));
  return shareOf(longestFirst, timeOf, { index: count + 1 - index, count });
}
