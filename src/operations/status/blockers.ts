import type { TreeId } from "../../core/change.ts";
import { UsageError } from "../../core/errors.ts";
import type { Finding } from "../../core/finding.ts";
import type { GateRow } from "../../core/verdict.ts";
import { findLastRun } from "../../pipeline/verdicts/last-run.ts";
import type { Repository } from "../../platform/git/repository.ts";

/** What kept the last run from passing. */
export interface LastRunBlockers {
  tree: TreeId;
  findings: Pick<Finding, "id" | "gate" | "rule" | "severity" | "file" | "line" | "issue">[];
  /** The gates that could not decide. */
  errors: Pick<GateRow, "gate" | "reason">[];
}

/** Null unless the last run judged one of `trees`: on other code its findings may be fixed already. */
export async function readLastRunBlockers(
  repository: Repository,
  trees: readonly TreeId[],
): Promise<LastRunBlockers | null> {
  const file = findLastRun(repository);
  if (!file) return null;
  const { readVerdictFile } = await import("../../pipeline/verdicts/file.ts");
  // The next run replaces a file that cannot be read, and that run is what status then asks for.
  const verdict = await readVerdictFile(file).catch((error) =>
    error instanceof UsageError ? undefined : Promise.reject(error),
  );
  if (!verdict || !trees.includes(verdict.change.tree)) return null;
  const findings = verdict.findings
    .filter(({ blocking }) => blocking)
    .map(({ id, gate, rule, severity, file, line, issue }) => ({
      id,
      gate,
      rule,
      severity,
      file,
      line,
      issue,
    }));
  const errors = verdict.gates
    .filter(({ result }) => result === "ERROR")
    .map(({ gate, reason }) => ({ gate, reason }));
  return findings.length + errors.length > 0 ? { tree: verdict.change.tree, findings, errors } : null;
}
