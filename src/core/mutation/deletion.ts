import type { Finding } from "../finding.ts";

/** What mutants showed of the tests that one file has lost. */
export interface DeletionTrial {
  file: string;
  /** "kept": the remaining tests catch all that the deleted ones caught. "lost": they miss something. */
  outcome: "kept" | "lost" | "unknown";
  /** What they miss, or why that is unknown, as a sentence. */
  evidence?: string;
  /** The source file that the evidence quotes. */
  source?: string;
}

/** Whether this is `integrity`'s guess, from syntax alone, that a deleted test is a loss. */
export function isDeletedTest({ gate, rule }: Pick<Finding, "gate" | "rule">): boolean {
  return gate === "integrity" && rule === "test-deleted";
}

/** The files whose deleted tests are in question. */
export function filesLosingTests(findings: readonly Finding[]): string[] {
  return [...new Set(findings.filter(isDeletedTest).map(({ file }) => file))].sort();
}
