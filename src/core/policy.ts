// Gates say what they saw. This file alone says what blocks and what passes.
import type { Finding, Observation } from "./finding.ts";
import { GATES, type GateMode, type GateName, type GateResult, type Profile } from "./gates.ts";
import { bySeverity, isAtLeast } from "./severity.ts";
import { byText, count } from "./text.ts";
import type { GateRow, RowResult, Status, Verdict } from "./verdict.ts";

export function defaultMode(gate: GateName, profile: Profile): GateMode {
  const { mode } = GATES[gate];
  if (mode !== "block-under-strict") return mode;
  return profile === "strict" ? "block" : "warn";
}

export function isBlocking({ blocks }: Observation, mode: GateMode, profile: Profile): boolean {
  return mode === "block" && (blocks === "always" || (blocks === "strict" && profile === "strict"));
}

/** A gate's result, by the worst thing that happened. A gap outranks a warning: it may hide anything. */
export function decideResult(
  result: GateResult,
  findings: readonly Finding[],
): Pick<GateRow, "result" | "reason"> {
  const blocking = findings.filter((finding) => finding.blocking).length;
  const warnings = findings.filter((finding) => isAtLeast(finding.severity, "P2")).length;
  if (result.halted) return { result: "HALTED", reason: result.halted };
  if (blocking > 0) return { result: "FAIL", reason: count(blocking, "blocking finding") };
  if (result.faults?.length) return { result: "ERROR", reason: result.faults.join("; ") };
  if (result.waiting) return { result: "WAITING", reason: result.waiting };
  if (result.gaps?.length) return { result: "PARTIAL", reason: result.gaps.join("; ") };
  if (warnings > 0) return { result: "WARN", reason: count(warnings, "warning") };
  if (result.skipped !== undefined) return { result: "SKIP", reason: result.skipped };
  return result.caveat ? { result: "WARN", reason: result.caveat } : { result: "PASS" };
}

/** The first of these that any gate has decides the run. */
const STATUS_BY_RESULT: [RowResult, Status][] = [
  ["HALTED", "halted"],
  ["FAIL", "fail"],
  ["ERROR", "error"],
  ["WAITING", "waiting"],
];

export function statusOf(rows: readonly GateRow[]): Status {
  return STATUS_BY_RESULT.find(([result]) => rows.some((row) => row.result === result))?.[1] ?? "pass";
}

/** By severity, file and line. The order never depends on the locale or on which gate finished first. */
export function sortFindings(findings: readonly Finding[]): Finding[] {
  return findings.toSorted(
    (a, b) =>
      bySeverity(a.severity, b.severity) || byText(a.file, b.file) || a.line - b.line || byText(a.id, b.id),
  );
}

const POSTPONED = "left for a run with no time limit";

/** A gate that a time limit put off. The run is then waiting, and earns no receipt. */
export const postponed = (): GateResult => ({ findings: [], waiting: POSTPONED });

export const isPostponed = ({ result, reason }: GateRow): boolean =>
  result === "WAITING" && reason === POSTPONED;

/** Whether the time limit cut a run short. A model is put off under any limit, so it does not count. */
export function hasPostponedTool(rows: readonly GateRow[]): boolean {
  return rows.some((row) => isPostponed(row) && GATES[row.gate].kind === "tool");
}

/** A verdict as far as it goes. A gate that was put off neither stops a commit nor belongs in its report. */
export function withoutPostponed(verdict: Verdict): Verdict {
  const gates = verdict.gates.filter((row) => !isPostponed(row));
  const status = statusOf(gates);
  return { ...verdict, gates, status, passed: status === "pass" };
}
