import type { Finding } from "../../core/finding.ts";
import { oneOf } from "../../core/review/claim.ts";
import type { ConfidenceSignals } from "./confidence.ts";

export const OUTCOMES = ["pending", "accepted", "rejected"] as const;
export type FindingOutcome = (typeof OUTCOMES)[number];

/** The reasons that are the reviewer's fault, and count as a false alarm. */
export const FALSE_REASONS = ["HALLUCINATION", "CONTEXT_MISSING", "INTENTIONAL", "NOT_APPLICABLE"] as const;
export const REJECTION_REASONS = [...FALSE_REASONS, "STYLE_PREFERENCE", "ACCEPTABLE_RISK"] as const;
export type RejectionReason = (typeof REJECTION_REASONS)[number];

/** An advisory item becomes a finding when it is promoted. A shadow one is from a lens or a model on trial. */
export type LedgerEntryKind = "finding" | "advisory" | "shadow";

/** A finding as it was last reported, and what became of it. */
export interface LedgerEntry extends Finding {
  /** The 12 of "F12". It never changes and is never used again. */
  number: number;
  /** For a model's finding, what `confidence` was made from. */
  signals?: ConfidenceSignals;
  kind: LedgerEntryKind;
  outcome: FindingOutcome;
  /** A later run accepted it, not a person. */
  fixed?: boolean;
  /** A person promoted it. If it was capped, `severity` is again what the reviewer gave. */
  promoted?: boolean;
  reason?: RejectionReason;
  why?: string;
  disposition?: "task" | "deferred";
  /** What ends a deferral. */
  until?: string;
  /** When it was first reported, and by which run, review round and branch. An imported one has only `at`. */
  at: string;
  run?: number;
  round?: number;
  branch?: string;
}

/** Reads "Context missing" too. */
export function reasonNamed(name: string | null | undefined): RejectionReason | undefined {
  return oneOf(REJECTION_REASONS, name ?? "");
}

/** Which entries to list. */
export interface LedgerFilter {
  /** Defaults to "finding". */
  kind?: LedgerEntryKind;
  outcome?: FindingOutcome;
  disposition?: LedgerEntry["disposition"];
  gate?: string;
  run?: number;
  branch?: string;
  /** Only the newest so many. */
  limit?: number;
}
