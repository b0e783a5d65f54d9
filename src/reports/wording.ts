// What every format says in the same words. Nothing here is escaped: that is each format's own job.
import type { Evidence, Finding } from "../core/finding.ts";
import { distinctBy, groupBy } from "../core/lists.ts";
import type { LaneRecord } from "../core/review/advisory.ts";
import type { DroppedClaim, ReviewSummary } from "../core/review/summary.ts";
import { bySeverity, isAtLeast } from "../core/severity.ts";
import { count, squeeze } from "../core/text.ts";
import type { ChangeSummary, GateRow, Verdict } from "../core/verdict.ts";
import { witnessLine } from "./witness.ts";

export const EVIDENCE_LABELS: Record<Evidence["status"], string> = {
  PROOF_BY_TRACE: "Traced",
  REPRODUCED: "Reproduced",
  REFUTED: "Refuted",
  UNPROBED: "Not verified",
};

const EVIDENCE_WEIGHTS: Record<Evidence["status"], number> = {
  REPRODUCED: 3,
  PROOF_BY_TRACE: 2,
  UNPROBED: 1,
  REFUTED: 0,
};

/** "Traced: the caller passes null". */
export function evidenceLine({ status, text }: Evidence): string {
  return `${EVIDENCE_LABELS[status]}: ${text}`;
}

/** "2,000". */
export function formatNumber(amount: number): string {
  return amount.toLocaleString("en");
}

/** "12ms", "1.4s", "2m 05s". */
export function duration(ms: number): string {
  if (Math.round(ms) < 1000) return `${Math.round(ms)}ms`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${(ms / 1000).toFixed(1)}s`;
  return `${Math.floor(seconds / 60)}m ${String(seconds % 60).padStart(2, "0")}s`;
}

/** The two sides of a change, and its size. */
export function comparison({ baseLabel, headLabel, files, lines }: ChangeSummary): string {
  return `${baseLabel} → ${headLabel} · ${count(files, "file")}, ${count(lines, "line")}`;
}

/** `file:line`, or the file alone where the whole of it is meant. */
export function place({ file, line = 0 }: { file: string; line?: number }): string {
  return line > 0 ? `${file}:${line}` : file;
}

export function timeOf(row: GateRow): string {
  if (row.result === "SKIP") return "";
  return row.cached ? "cached" : duration(row.ms);
}

/** A gate's reason and summary, for a report that lists gaps and faults further down. */
export function outcomeOf(row: GateRow): string {
  const isGivenBelow = [row.gaps, row.faults].some(
    (texts) => texts?.length && texts.join("; ") === row.reason,
  );
  const pointer = row.result === "ERROR" ? "could not decide" : "not everything was checked";
  const parts = new Set([isGivenBelow ? `${pointer}, see below` : row.reason, row.summary]);
  return [...parts].filter(Boolean).join(" · ");
}

/** The skipped gates, by what they have to say. */
export function skippedAlike(rows: readonly GateRow[]): Map<string, GateRow[]> {
  return groupBy(
    rows.filter((row) => row.result === "SKIP"),
    outcomeOf,
  );
}

/** A mutant's line as the tests saw it, if the edit lies within that line and leaves something of it. */
export function mutatedLine({ line, column = 1, original, replacement = "", excerpt }: Finding): string[] {
  const code = excerpt?.lines[line - excerpt.start] ?? "";
  if (original === undefined || !code.startsWith(original, column - 1)) return [];
  const broken = code.slice(0, column - 1) + squeeze(replacement) + code.slice(column - 1 + original.length);
  return broken.trim() ? [broken] : [];
}

/** "strict · 2 clean cycles · local · 9 model calls". */
export function reviewEffort(review: ReviewSummary): string {
  const { profile, deep, round, cleanCycles, selfReviewed, models, calls, tokens } = review;
  const isMetered = tokens.input + tokens.output > 0;
  const parts = [
    profile,
    deep && "deep",
    round > 1 && `round ${round}`,
    profile === "strict" && count(cleanCycles, "clean cycle"),
    selfReviewed && "self-reviewed",
    models.join(", "),
    count(calls, "model call"),
    isMetered && `${count(tokens.input, "token")} in, ${formatNumber(tokens.output)} out`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** A claim with an invented quote is dropped anew for each pass that makes it, but is worth telling only once. */
export function droppedIn(review: ReviewSummary | undefined): DroppedClaim[] {
  return distinctBy(review?.dropped ?? [], JSON.stringify);
}

/** "ran (local).", or the status with its reason. */
export function advisoryStatus({ status, model, reason, unanchored }: LaneRecord): string {
  const lost = unanchored ? `Dropped ${count(unanchored, "remark")} whose quote is not in the file.` : "";
  return [`${status}${model ? ` (${model})` : ""}.`, reason, lost].filter(Boolean).join(" ");
}

/** For a report with room for only some. Otherwise the order is kept. */
export function blockingFirst(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) => Number(b.blocking) - Number(a.blocking));
}

/** What matters most first. Among equals a reviewer's finding leads, by how well it is proved and how sure it is. */
export function ranked(findings: readonly Finding[]): Finding[] {
  const weightOf = ({ evidence, confidence }: Finding): number =>
    evidence ? EVIDENCE_WEIGHTS[evidence.status] + confidence : 0;
  return blockingFirst(
    findings.toSorted((a, b) => bySeverity(a.severity, b.severity) || weightOf(b) - weightOf(a)),
  );
}

export type AnnotationLevel = "error" | "warning" | "note";

/** Hosts fail a check on an error, so only what blocks is one. */
export function levelOf({ blocking, severity }: Finding): AnnotationLevel {
  if (blocking) return "error";
  return isAtLeast(severity, "P2") ? "warning" : "note";
}

/** A finding as plain paragraphs, for a host that shows the place and the code by itself. */
export function messageFor(finding: Finding): string {
  const { issue, suggestion, evidence, detail } = finding;
  return [issue, witnessLine(finding), suggestion, evidence && evidenceLine(evidence), detail?.trimEnd()]
    .filter(Boolean)
    .join("\n\n");
}

/** What a gate could not check, though it gave a result. */
export function gapsOf({ gate, result, reason, gaps = [] }: GateRow): string[] {
  const texts = gaps.length === 0 && result === "PARTIAL" ? [reason ?? result] : gaps;
  return texts.map((text) => `${gate}: ${text}`);
}

/** Why a run has no whole answer. When no gate is the cause, as when the fix loop stops, its notes say. */
export function faultsIn({ status, gates, notes }: Verdict): string[] {
  const faults = gates.flatMap(faultsOf);
  if (faults.length > 0 || status === "pass" || status === "fail") return faults;
  return [[`The run's status is "${status}".`, ...notes].join("\n")];
}

/** Why a gate has no answer, or no whole one. */
export function faultsOf({ gate, result, reason, faults = [] }: GateRow): string[] {
  const isOpen = result === "WAITING" || result === "HALTED" || (result === "ERROR" && faults.length === 0);
  return [...(isOpen ? [reason ?? result] : []), ...faults].map((text) => `${gate}: ${text}`);
}

/** The first items, and one more that counts the rest. */
export function atMost(items: readonly string[], most: number): string[] {
  const extra = items.length - most;
  return extra > 1 ? [...items.slice(0, most), `and ${extra} more in --json`] : [...items];
}
