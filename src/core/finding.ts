import type { Witness } from "./behaviour/witness.ts";
import type { Severity } from "./severity.ts";

/** How far a reviewer's claim has been checked. */
export interface Evidence {
  status: "PROOF_BY_TRACE" | "REPRODUCED" | "REFUTED" | "UNPROBED";
  text: string;
}

/** The fields that a gate's observation and the finding made from it share. */
interface FindingFields {
  /** A stable name in kebab case, or a linter's own: "conflict-marker", "ruff/F401". */
  rule: string;
  /** From the repository's root, with `/`. */
  file: string;
  /** In the head's version, from 1. Zero means the whole file. */
  line: number;
  severity: Severity;
  /** What is wrong, as a sentence. */
  issue: string;
  /** What to do, as a sentence. */
  suggestion: string;
  /** Supporting output, such as a failed assertion. May span lines. */
  detail?: string;
  /** The id of the waiver that covers it. */
  waiver?: string;

  /** On a difference in behaviour, and on a surviving mutant. */
  witness?: Witness;

  // A mutant's finding adds these: `replacement` took the place of `original`, which starts at `column`, from 1.
  original?: string;
  replacement?: string;
  column?: number;

  // The review's findings add these.
  passes?: string[];
  dimension?: string;
  reachability?: "live" | "latent";
  cappedFrom?: Severity;
  evidence?: Evidence;
  model?: string;
  lens?: string;
  /** Everything that was merged into this finding, the weightiest first. */
  claims?: {
    key?: string;
    pass: string;
    line: number;
    severity: Severity;
    issue: string;
    model?: string;
    lens?: string;
  }[];
  /** The other places that have the same fault. */
  places?: { file: string; line: number }[];
  /** The test that reproduced it, which can serve as its regression test. */
  probe?: { files: Record<string, string>; command: string[]; failure?: string | null };
  /** A P2 that would have blocked in round 1 of a deep review. */
  deferred?: boolean;
  /** An edit that mends it: `replacement` takes the place of the head's whole lines from `line` to `endLine`. */
  fix?: { line: number; endLine: number; replacement: string };
}

/** A problem as a gate reports it. */
export interface Observation extends FindingFields {
  /** When this is grounds to block, provided that the gate is in `block` mode. */
  blocks: "always" | "strict" | "never";
  /** From 0 to 1; 1 when absent. */
  confidence?: number;
  /** The code concerned, which the fingerprint is taken from. When absent, the text of `line`. */
  subject?: string;
}

/** A few lines of the head, from line `start`. */
export interface Excerpt {
  start: number;
  lines: string[];
}

/** An observation once policy has ruled on it. */
export interface Finding extends FindingFields {
  /** A fingerprint of the rule, the file and the code concerned. It survives lines moving. */
  id: string;
  gate: string;
  confidence: number;
  blocking: boolean;
  excerpt?: Excerpt;
}
