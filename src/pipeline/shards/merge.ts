import type { Finding } from "../../core/finding.ts";
import { distinctBy } from "../../core/lists.ts";
import { decideResult } from "../../core/policy.ts";
import { nameOfShard, type ShardRecord, TIMED_GATES } from "../../core/shard.ts";
import { listSome } from "../../core/text.ts";
import type { GateRow, RowResult, Verdict } from "../../core/verdict.ts";
import { assembleVerdict, type GateOutcome } from "../outcome.ts";
import { type ShardVerdict, shardsOfOneRun } from "./match.ts";
import { joinMutation } from "./mutation.ts";
import { noteOnShard } from "./shard-verdict.ts";
import { joinUnits } from "./units.ts";

const NO_RECEIPT = { earned: false, reason: 'only "proofmark merge" in the repository can store one' };
const RESULT_RANK: Record<RowResult, number> = {
  SKIP: 0,
  PASS: 0,
  WARN: 1,
  PARTIAL: 2,
  WAITING: 3,
  ERROR: 4,
  FAIL: 5,
  HALTED: 6,
};

const MOST_NAMED = 12;

interface MissingShards {
  indexes: number[];
  fault: string;
}

/**
 * Joins the verdicts of a run's shards, in any order, into that of the whole run. While a shard is missing it is
 * never a pass. Throws a UsageError, which calls the verdicts by `names`, unless they are distinct shards of one run.
 */
export function mergeShards(verdicts: readonly Verdict[], names: readonly string[] = []): Verdict {
  const parts = shardsOfOneRun(
    verdicts.map((verdict, place) => ({ verdict, name: names[place] ?? `verdict ${place + 1}` })),
  );
  const [first] = parts;
  const { profile, route, change, shard } = first;
  const known = {
    inForce: shard.waivers.filter(({ counts }) => counts),
    added: shard.waivers.filter(({ added }) => added),
  };
  const joined = [...TIMED_GATES.map((gate) => joinUnits(gate, parts)), joinMutation(parts, profile, known)];
  const outcomes = first.gates.map(
    (row) =>
      joined.find((outcome) => outcome?.row.gate === row.gate) ?? reconciled(outcomeIn(first, row), parts),
  );
  const absence = findMissingShards(parts);
  const rows = outcomes.map(({ row }) => row);
  const gates = absence ? withMissingShards(rows, absence, shard) : rows;
  const decided = assembleVerdict({ profile, route, change, gates }, outcomes, known);
  return {
    ...decided,
    ...(first.review && { review: first.review }),
    ...(absence && { missingShards: absence.indexes }),
    ...(decided.passed && shard.job === "run" && { receipt: NO_RECEIPT }),
    notes: [
      ...new Set([
        ...parts.flatMap(notesOf),
        ...outcomes.flatMap(({ note }: ReconciledOutcome) => note ?? []),
      ]),
    ],
    ms: Math.max(...parts.map(({ ms }) => ms)),
  };
}

/** `note` says where the outcome came from, if not from the first shard. */
type ReconciledOutcome = GateOutcome & { note?: string };

/** Machines should agree on a gate that each of them ran. Where they do not, no failure or finding may be lost. */
function reconciled(first: GateOutcome, parts: readonly ShardVerdict[]): ReconciledOutcome {
  const { gate, result } = first.row;
  const all = parts.flatMap((part) =>
    part.gates.filter((row) => row.gate === gate).map((row) => ({ ...outcomeIn(part, row), part })),
  );
  const graver = all.filter(({ row }) => rankOf(row) > rankOf(first.row));
  const [gravest] = graver.sort((a, b) => rankOf(b.row) - rankOf(a.row));
  const chosen = withFindingsOf(all, gravest ?? first);
  if (!gravest) return chosen;
  const counted = `${gravest.row.result} in shard ${nameOfShard(gravest.part.shard)}`;
  return {
    ...chosen,
    note: `The shards disagree on ${gate}: ${counted}, which counts, and ${result} in another.`,
  };
}

function rankOf({ result }: GateRow): number {
  return RESULT_RANK[result];
}

function withFindingsOf(all: readonly GateOutcome[], chosen: GateOutcome): GateOutcome {
  const gathered = (kind: "findings" | "waived"): Finding[] =>
    distinctBy(
      [chosen, ...all].flatMap((outcome) => outcome[kind]),
      ({ id }) => id,
    );
  const findings = gathered("findings");
  // The reason for these two is a count of the findings or, where none counts, the gate's caveat.
  const { result, reason: caveat } = chosen.row;
  const isCounted = result === "FAIL" || result === "WARN";
  const row = isCounted ? { ...chosen.row, ...decideResult({ findings: [], caveat }, findings) } : chosen.row;
  return { row, findings, waived: gathered("waived") };
}

function outcomeIn({ findings, waived = [] }: ShardVerdict, row: GateRow): GateOutcome {
  const isOwn = ({ gate }: { gate: string }): boolean => gate === row.gate;
  return { row, findings: findings.filter(isOwn), waived: waived.filter(isOwn) };
}

function notesOf({ notes, shard }: ShardVerdict): string[] {
  return notes.filter((note) => note !== noteOnShard(shard));
}

function findMissingShards(parts: readonly [ShardVerdict, ...ShardVerdict[]]): MissingShards | undefined {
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
function withMissingShards(
  rows: readonly GateRow[],
  { fault }: MissingShards,
  lowest: ShardRecord,
): GateRow[] {
  const owed = rows.filter(
    ({ gate }) =>
      lowest.elsewhere.includes(gate) || gate in lowest.shares || (gate === "mutation" && lowest.mutation),
  );
  return rows.map((row) => (owed.length === 0 || owed.includes(row) ? withFault(row, fault) : row));
}

function withFault(row: GateRow, fault: string): GateRow {
  const faults = [...(row.faults ?? []), fault];
  const isDecided = row.result === "FAIL" || row.result === "HALTED";
  return isDecided ? { ...row, faults } : { ...row, result: "ERROR", reason: faults.join("; "), faults };
}
