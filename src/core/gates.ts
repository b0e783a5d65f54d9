import type { Observation } from "./finding.ts";
import type { MutantCounts } from "./mutation/mutant.ts";
import type { ReviewSummary } from "./review/summary.ts";

/** Every gate, from cheap to costly. Reports keep this order. */
// biome-ignore format: one to a line, so that additions merge
export const GATE_NAMES = [
  "syntax",
  "unicode",
  "secrets",
  "stubs",
  "integrity",
  "errors",
  "scope",
  "lint",
  "tests",
  "redgreen",
  "mutation",
  "e2e",
  "smoke",
  "review",
] as const;
export type GateName = (typeof GATE_NAMES)[number];

export const PROFILES = ["quick", "standard", "strict"] as const;
export type Profile = (typeof PROFILES)[number];

export const GATE_MODES = ["block", "warn", "off"] as const;
export type GateMode = (typeof GATE_MODES)[number];

/** A file that was passed over on purpose, such as a binary or a lock file. It is listed, and is no gap. */
export interface LeftOut {
  file: string;
  reason: string;
}

/** An outside program that a gate ran. */
export interface ToolUse {
  name: string;
  version?: string;
}

/** What a gate saw. Whether that passes is for `policy.ts` to say. Plain data, so that it can be cached. */
export interface GateResult {
  findings: Observation[];
  /** What was checked, in a few words: "14 tests", "eslint, tsc". */
  summary?: string;
  /** Why the gate had nothing to do. Makes it SKIP. */
  skipped?: string;
  /** Parts of the change that could not be checked, each with its remedy. Makes it PARTIAL. */
  gaps?: string[];
  /** Why the gate could not decide, each with its remedy. Makes it ERROR. */
  faults?: string[];
  /** What the user's own agent has yet to answer, and how. Makes it WAITING. */
  waiting?: string;
  /** Why the gate will not go on until a person steps in. Makes it HALTED. */
  halted?: string;
  /** The result may change though the trees do not (a tool was missing, a test failed), so it is not cached. */
  provisional?: boolean;
  /** The gate answered wholly from a store of its own. */
  cached?: boolean;
  leftOut?: LeftOut[];
  tools?: ToolUse[];
  mutants?: MutantCounts;
  /** How many more did not compile. */
  invalidMutants?: number;
  review?: ReviewSummary;
}

export const skipped = (reason: string): GateResult => ({ findings: [], skipped: reason });
export const faulted = (reason: string): GateResult => ({ findings: [], faults: [reason] });
