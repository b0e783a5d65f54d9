import { statusOf } from "../../core/policy.ts";
import { nameOfShard } from "../../core/shard.ts";
import type { Status, Verdict } from "../../core/verdict.ts";
import { type Outcome, rulingOn } from "../outcome.ts";
import { type Part, partsOfOneRun } from "./match.ts";
import { absenceIn, withAbsence } from "./missing.ts";
import { joinMutation } from "./mutation.ts";
import { noteOnShard } from "./part.ts";

const NO_RECEIPT = { earned: false, reason: "a merged verdict rests on files that nothing vouches for" };
const GRAVITY: Record<Status, number> = { pass: 0, waiting: 1, error: 2, fail: 3, halted: 4 };

/**
 * Joins the verdicts of a run's shards, in any order, into that of the whole run. While a shard is missing it is
 * never a pass. Throws a UsageError, which calls the verdicts by `names`, unless they are distinct shards of one run.
 */
export function mergeShards(verdicts: readonly Verdict[], names: readonly string[] = []): Verdict {
  const parts = partsOfOneRun(
    verdicts.map((verdict, place) => ({ verdict, name: names[place] ?? `verdict ${place + 1}` })),
  );
  const [first] = parts;
  const { profile, route, change, shard } = first;
  const known = {
    inForce: shard.waivers.filter(({ counts }) => counts),
    added: shard.waivers.filter(({ added }) => added),
  };
  const mutation = joinMutation(parts, profile, known);
  const outcomes = first.gates.map((row) =>
    row.gate === "mutation" && mutation ? mutation : gravestOf(outcomeIn(first, row), parts),
  );
  const absence = absenceIn(parts);
  const rows = outcomes.map(({ row }) => row);
  const gates = absence ? withAbsence(rows, absence, shard) : rows;
  const ruling = rulingOn({ profile, route, change, gates }, outcomes, known);
  return {
    ...ruling,
    ...(first.review && { review: first.review }),
    ...(absence && { missingShards: absence.indexes }),
    ...(ruling.passed && shard.job === "run" && { receipt: NO_RECEIPT }),
    notes: [...new Set([...parts.flatMap(notesOf), ...outcomes.flatMap(({ note }: Chosen) => note ?? [])])],
    ms: Math.max(...parts.map(({ ms }) => ms)),
  };
}

/** `note` says where the outcome came from, if not from the first shard. */
type Chosen = Outcome & { note?: string };

/** Machines should agree on a gate that each of them ran. Where they do not, no failure may be lost. */
function gravestOf(first: Outcome, parts: readonly Part[]): Chosen {
  const { gate, result } = first.row;
  let chosen: Chosen = first;
  for (const part of parts) {
    const row = part.gates.find((other) => other.gate === gate);
    if (!row || GRAVITY[statusOf([row])] <= GRAVITY[statusOf([chosen.row])]) continue;
    const graver = `${row.result} in shard ${nameOfShard(part.shard)}`;
    const note = `The shards disagree on ${gate}: ${graver}, which counts, and ${result} in another.`;
    chosen = { ...outcomeIn(part, row), note };
  }
  return chosen;
}

function outcomeIn({ findings, waived = [] }: Part, row: Outcome["row"]): Outcome {
  const isOwn = ({ gate }: { gate: string }): boolean => gate === row.gate;
  return { row, findings: findings.filter(isOwn), waived: waived.filter(isOwn) };
}

function notesOf({ notes, shard }: Part): string[] {
  return notes.filter((note) => note !== noteOnShard(shard));
}
