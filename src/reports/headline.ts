import { isMereDifference } from "../core/behaviour/finding.ts";
import { isPostponed } from "../core/policy.ts";
import { nameOfShard } from "../core/shard.ts";
import { count } from "../core/text.ts";
import type { GateRow, RowResult, Verdict } from "../core/verdict.ts";

/** The verdict in words. `look` is the result whose symbol and colour it takes. */
export interface Headline {
  look: RowResult;
  label: string;
  text: string;
}

/** It never reads as clean when something went unchecked. */
export function headlineOf(verdict: Verdict): Headline {
  const { look, label, text } = headline(verdict);
  return { look, label, text: [text, ...caveats(verdict), ...receiptSentences(verdict)].join(" ") };
}

function headline(verdict: Verdict): Headline {
  const { status, gates, change } = verdict;
  if (status === "fail") return { look: "FAIL", label: "Blocked", text: whatBlocks(verdict) };
  if (status === "error") return { look: "ERROR", label: "No verdict", text: "This is not a pass." };
  if (status === "halted")
    return { look: "HALTED", label: "Halted", text: "A person must decide how to go on." };
  if (status === "waiting") {
    const hasTasks = gates.some((row) => row.result === "WAITING" && !isPostponed(row));
    const text = hasTasks
      ? 'Answer the tasks from "proofmark task next", then run again.'
      : 'Some gates ran out of time. Run "proofmark" to finish them.';
    return { look: "WAITING", label: "Waiting", text };
  }
  if (change.files === 0) {
    return { look: "SKIP", label: "No change", text: "The change is empty, so nothing was checked." };
  }
  if (gates.every((row) => row.result === "SKIP")) {
    return { look: "SKIP", label: "Not checked", text: "No gate ran on this change, so nothing blocks it." };
  }
  const text = whatRemains(verdict);
  if (verdict.shard) return { look: "PARTIAL", label: `Shard ${nameOfShard(verdict.shard)} passed`, text };
  if (gates.some((row) => isPartial(row) || isUndecided(row))) {
    return { look: "PARTIAL", label: "Passed with gaps", text };
  }
  return { look: "PASS", label: "Passed", text };
}

function whatRemains({ findings }: Verdict): string {
  const differences = findings.filter(isMereDifference).length;
  const others = findings.length - differences;
  const kinds = [
    ...(others > 0 ? [count(others, "finding")] : []),
    ...(differences > 0 ? [`${count(differences, "difference")} in behaviour`] : []),
  ];
  return kinds.length > 0 ? `Nothing blocks; ${kinds.join(" and ")} to consider.` : "Nothing blocks.";
}

function whatBlocks({ findings, gates }: Verdict): string {
  const blocking = findings.filter((finding) => finding.blocking).length;
  const failed = namesOf(gates.filter((row) => row.result === "FAIL"));
  return blocking > 0 ? `${count(blocking, "finding")} to fix, from ${failed}.` : `Failed: ${failed}.`;
}

function caveats({ gates, change, shard }: Verdict): string[] {
  if (change.files === 0) return [];
  const undecided = namesOf(gates.filter(isUndecided));
  const partial = namesOf(gates.filter(isPartial));
  const isUnreviewed = gates.some((row) => row.gate === "review" && row.result === "SKIP");
  return [
    ...(undecided ? [`Could not decide: ${undecided}.`] : []),
    ...(partial ? [`Only partly checked (PARTIAL): ${partial}.`] : []),
    ...(isUnreviewed && !shard?.elsewhere.includes("review") ? ["The change was not reviewed."] : []),
  ];
}

export function receiptSentences({ receipt }: Verdict): string[] {
  if (!receipt) return [];
  if (!receipt.earned) return [`No receipt: ${receipt.reason}.`];
  return [receipt.reason ? `The receipt is not enough: it ${receipt.reason}.` : "Receipt earned."];
}

// A row that fails or warns may have gaps and faults as well.
function isPartial(row: GateRow): boolean {
  return row.result === "PARTIAL" || Boolean(row.gaps?.length);
}

function isUndecided(row: GateRow): boolean {
  return row.result === "ERROR" || Boolean(row.faults?.length);
}

function namesOf(rows: GateRow[]): string {
  return rows.map((row) => row.gate).join(", ");
}
