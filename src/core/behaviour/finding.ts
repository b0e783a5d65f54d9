import type { Finding } from "../finding.ts";
import { isAtLeast } from "../severity.ts";
import type { Witness } from "./witness.ts";

/** A finding that shows a call, or an old test, on which the base and the head disagree. */
export type DifferenceFinding = Finding & { witness: Witness };

export function isDifference(finding: Finding): finding is DifferenceFinding {
  return finding.gate === "behaviour" && finding.witness !== undefined;
}

/** Most changes mean to alter behaviour. Such a difference is listed, and there is nothing to mend. */
export function isMereDifference(finding: Finding): boolean {
  return isDifference(finding) && !finding.blocking && !isAtLeast(finding.severity, "P2");
}
