import type { Evidence, Observation } from "../finding.ts";
import { isAtLeast, type Severity } from "../severity.ts";
import { clip } from "../text.ts";

export const DIMENSIONS = [
  "correctness",
  "security",
  "performance",
  "concurrency",
  "api_contract",
  "bidirectional",
  "graceful_degradation",
  "convention",
  "test_quality",
  "ai_code_smell",
  "error_handling",
  "edge_cases",
  "doc_completeness",
  "change_scope",
  "architecture",
  "migration",
] as const;

/** Some code, and where it stands. */
export interface QuotedPlace {
  file: string;
  line: number;
  quote: string;
}

/** A finding as a reviewer wrote it: well formed, but in the reviewer's own words. */
export interface RawClaim extends QuotedPlace {
  severity: string;
  issue: string;
  reachability?: string | undefined;
  dimension?: string | undefined;
  rule?: string | undefined;
  confidence?: number | undefined;
  suggestion?: string | undefined;
  lens?: string | undefined;
}

/** Something that a reviewer says is wrong. It blocks nothing until it has `evidence`. */
export interface Claim extends QuotedPlace {
  pass: string;
  severity: Severity;
  issue: string;
  reachability: "live" | "latent";
  dimension: string;
  rule: string;
  confidence: number;
  suggestion: string;
  /** The code that should take the place of the quote. */
  replacement?: string;
  /** The other places that have the same fault. */
  also?: QuotedPlace[];
  /** Names the reply that it came in. */
  reading?: string;
  lens?: string;
  /** It comes from a shadow lens, and is too grave to hide. It is shown, and never blocks. */
  onTrial?: boolean;
  cappedFrom?: Severity;
  /** Present once a verifier has answered and the claim still stands. */
  evidence?: Evidence;
  cycle?: number;
  model?: string;
  probe?: Observation["probe"];
  /** It blocked in an earlier review, and is still open. */
  carried?: boolean;
  /** It blocks this review. */
  binding?: boolean;
  /** It would have blocked in round 1. */
  deferred?: boolean;
  /** The id of the waiver that covers it. It is then neither verified nor counted. */
  waiver?: string;
}

const SEVERITY_WORDS: [Severity, string[]][] = [
  ["P0", ["p0", "critical", "blocker"]],
  ["P1", ["p1", "high", "red", "major"]],
  ["P2", ["p2", "medium", "yellow", "warning"]],
  ["P3", ["p3", "low", "nit", "green", "minor", "suggestion"]],
];

const UNSTATED_CONFIDENCE = 0.7;

/** Reads "P1", "High" or "P1 (major)". */
export function severityNamed(name: string): Severity | undefined {
  const [word = ""] = kebab(name).split("-");
  return SEVERITY_WORDS.find(([, words]) => words.includes(word))?.[0];
}

/** Puts a claim in Proofmark's terms. Each warning names something that had to be guessed. */
export function normaliseClaim(raw: RawClaim, pass: string): { claim: Claim; warnings: string[] } {
  const warnings: string[] = [];
  const guess = <T>(field: string, given: string | undefined, value: T): T => {
    const problem = given ? `the unknown ${field} ${JSON.stringify(clip(given, 40))}` : `no ${field}`;
    warnings.push(`A claim about ${raw.file} has ${problem}; it was read as ${value}.`);
    return value;
  };
  const severity = severityNamed(raw.severity) ?? guess<Severity>("severity", raw.severity, "P2");
  const reachability =
    oneOf(["live", "latent"], raw.reachability) ?? guess("reachability", raw.reachability, "live" as const);
  const dimension = oneOf(DIMENSIONS, raw.dimension) ?? guess("dimension", raw.dimension, "unknown");
  const claim: Claim = {
    pass,
    file: raw.file,
    line: raw.line,
    quote: raw.quote,
    severity,
    issue: raw.issue.trim(),
    reachability,
    dimension,
    rule: kebab(raw.rule ?? "") || dimension,
    confidence: asFraction(raw.confidence ?? UNSTATED_CONFIDENCE),
    suggestion:
      raw.suggestion?.trim() || "Correct the quoted code, and add a test that would have caught it.",
  };
  return { claim, warnings };
}

/** Lowers the severity of a defect that no present caller can reach. */
export function capLatentSeverity(claim: Claim): Claim {
  if (claim.reachability === "live" || claim.severity === "P3") return claim;
  return { ...claim, severity: "P3", cappedFrom: claim.severity };
}

/** When a checked claim of this severity is grounds to block. */
export function blocksAt(severity: Severity): Observation["blocks"] {
  if (isAtLeast(severity, "P1")) return "always";
  return severity === "P2" ? "strict" : "never";
}

export function oneOf<T extends string>(names: readonly T[], given: string | undefined): T | undefined {
  return names.find((name) => kebab(name) === kebab(given ?? ""));
}

function kebab(text: string): string {
  return (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-");
}

/** Some models answer in per cent. */
function asFraction(confidence: number): number {
  return Math.min(1, Math.max(0, confidence > 1 ? confidence / 100 : confidence));
}
