import { nameOfShard, type ShardRecord } from "../../core/shard.ts";
import { listSome } from "../../core/text.ts";
import type { GateRow } from "../../core/verdict.ts";
import type { ShardVerdict } from "./match.ts";

const MOST_NAMED = 12;

interface MissingShards {
  indexes: number[];
  fault: string;
}

export function findMissingShards(
  parts: readonly [ShardVerdict, ...ShardVerdict[]],
): MissingShards | undefined {
  const { count } = parts[0].shard;
  const present = new Set(parts.map(({ shard }) => shard.index));
  const indexes = Array.from({ length: count }, (_, place) => place + 1).filter(
    (index) => !present.has(index),
  );
  if (indexes.length === 0) return undefined;
  const names = listSome(
    indexes.map((index) => nameOfShard({ index, count })),
    MOST_NAMED,
  );
  const fault =
    indexes.length === 1
      ? `Shard ${names} is missing. Run it, and merge again with its file.`
      : `Shards ${names} are missing. Run them, and merge again with their files.`;
  return { indexes, fault };
}

/**
 * Gives the fault to each gate that had work in a missing shard, as the lowest shard present tells them. If none had,
 * the shard might still have disagreed on any gate, and all get it.
 */
export function withMissingShards(
  rows: readonly GateRow[],
  { fault }: MissingShards,
  lowest: ShardRecord,
): GateRow[] {
  const owed = rows.filter(
    ({ gate }) => lowest.elsewhere.includes(gate) || (gate === "mutation" && lowest.mutation),
  );
  return rows.map((row) => (owed.length === 0 || owed.includes(row) ? withFault(row, fault) : row));
}

function withFault(row: GateRow, fault: string): GateRow {
  const faults = [...(row.faults ?? []), fault];
  const isDecided = row.result === "FAIL" || row.result === "HALTED";
  return isDecided ? { ...row, faults } : { ...row, result: "ERROR", reason: faults.join("; "), faults };
}
