import type { LedgerEntry } from "../../state/ledger/entry.ts";

/** What has become of a finding, in a word or a phrase. */
export function findingStatus({ outcome, fixed, reason, why, disposition, until }: LedgerEntry): string {
  if (outcome === "rejected") return ["Rejected", reason && ` (${reason})`, why && `: ${why}`].join("");
  if (outcome === "accepted") return fixed ? "Fixed" : "Accepted";
  if (disposition === "deferred") return `Deferred until ${until}`;
  return disposition === "task" ? "Task" : "Open";
}

export function findingLabels({ cappedFrom, promoted, round = 1, deferred }: LedgerEntry): string[] {
  return [
    ...(cappedFrom ? [promoted ? "promoted" : `capped from ${cappedFrom}`] : []),
    ...(round > 1 ? [`round ${round}`] : []),
    ...(deferred ? ["would have blocked in round 1"] : []),
  ];
}

/** A minor finding that nobody has decided on. One that blocks is for fixing. */
export function isUnclassified({ outcome, disposition, blocking }: LedgerEntry): boolean {
  return outcome === "pending" && !disposition && !blocking;
}
