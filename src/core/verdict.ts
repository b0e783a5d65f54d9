import type { NotCompared } from "./behaviour/witness.ts";
import type { TreeId } from "./change.ts";
import type { Finding } from "./finding.ts";
import type { GateName, LeftOut, Profile, ToolUse } from "./gates.ts";
import type { MutantCounts } from "./mutation/mutant.ts";
import type { ReviewSummary } from "./review/summary.ts";
import type { Route } from "./route.ts";
import type { ShardRecord } from "./shard.ts";
import type { ListedWaiver } from "./waiver.ts";

export type Status = "pass" | "fail" | "error" | "waiting" | "halted";
export type RowResult = "PASS" | "WARN" | "FAIL" | "PARTIAL" | "SKIP" | "ERROR" | "WAITING" | "HALTED";

export interface GateRow {
  gate: GateName;
  result: RowResult;
  /** Always present unless the result is PASS. */
  reason?: string;
  /** What was checked, in a few words. */
  summary?: string;
  /** What could not be checked, and why the gate could not decide, whatever the result. */
  gaps?: string[];
  faults?: string[];
  leftOut?: LeftOut[];
  tools?: ToolUse[];
  /** How many calls were made on both the old and the new code, and compared. */
  calls?: number;
  notCompared?: NotCompared[];
  mutants?: MutantCounts;
  cached: boolean;
  ms: number;
}

export interface ChangeSummary {
  base: TreeId;
  tree: TreeId;
  baseLabel: string;
  headLabel: string;
  files: number;
  lines: number;
  /** Present when only the changes under these were judged. */
  paths?: string[];
}

/** `reason` says why none was earned, or why the one that was earned is not enough for this repository. */
export interface ReceiptOutcome {
  earned: boolean;
  reason?: string;
}

/** The outcome of a run. Every report is a rendering of this and nothing else. */
export interface Verdict {
  version: 1;
  /** True exactly when the exit code is 0. */
  passed: boolean;
  status: Status;
  profile: Profile;
  route: Route;
  change: ChangeSummary;
  gates: GateRow[];
  /** Sorted by severity, file and line. */
  findings: Finding[];
  /** Findings that a waiver covers, if there are any. They count for nothing. */
  waived?: Finding[];
  /** The waivers that applied and those that the change adds, if there are any. */
  waivers?: ListedWaiver[];
  /** Present when a model was asked to review. */
  review?: ReviewSummary;
  /** Present when `run` passed a change, or found that its tests did not run. */
  receipt?: ReceiptOutcome;
  /** Present when this is one shard of a run, and so no verdict on the change. */
  shard?: ShardRecord;
  /** Present when shards were merged without these. */
  missingShards?: number[];
  /** What the user should know about the run itself: ignored files, a moved submodule, a setting not applied. */
  notes: string[];
  ms: number;
}

export const EXIT_CODES = { pass: 0, fail: 1, usage: 2, error: 3, waiting: 4, halted: 4 } as const;

/** What a run tells its caller while it works. */
export type ProgressEvent =
  | { kind: "planned"; change: ChangeSummary; gates: GateName[] }
  | { kind: "started"; gate: GateName }
  | { kind: "step"; gate: GateName; doing: string }
  | { kind: "finished"; row: GateRow };
