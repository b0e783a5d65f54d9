import type { AdvisoryItem, LaneRecords } from "./advisory.ts";

/** The `review` field of a verdict. */
export interface ReviewSummary {
  /** The depth of the review that ran. */
  profile: "quick" | "standard" | "strict";
  deep?: boolean;
  /** What the change does, in the reviewer's words. */
  summary?: string;
  /** Facts about the codebase that the reviewer thinks worth keeping for later reviews. */
  learned?: string[];
  cleanCycles: number;
  round: number;
  /** Model calls made by this run. Replies remembered from an earlier one cost none. */
  calls: number;
  tokens: { input: number; output: number };
  /** The models that answered. */
  models: string[];
  /** Whether any answer came from the agent that is at work on the change. */
  selfReviewed?: boolean;
  /** Every pass that was finished on this code, clean ones too. */
  passes?: PassRecord[];
  /** Findings that blocked an earlier version, each with the reason to hold it fixed. */
  accepted?: DroppedClaim[];
  advisory: AdvisoryItem[];
  /** What became of each advisory lane. */
  lanes?: LaneRecords;
  dropped: DroppedClaim[];
  /** What had to be guessed in a reviewer's reply, such as an unknown severity. */
  warnings: string[];
}

/** A reviewer's claim that did not hold up. */
export interface DroppedClaim {
  file: string;
  line: number;
  issue: string;
  reason: string;
}

export interface PassRecord {
  pass: string;
  cycle: number;
  model: string;
  lenses: string[];
  /** How many of its claims stood in the code, before verification. */
  claims: number;
  /** Spent by this run. */
  tokens: ReviewSummary["tokens"];
}
