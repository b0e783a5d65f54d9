import type { GateResult } from "./gates.ts";
import type { GateRow } from "./verdict.ts";

const REASON = "left for a run with no time limit";

/** A gate that a time limit put off. The run is then waiting, and earns no receipt. */
export const postponed = (): GateResult => ({ findings: [], waiting: REASON });

export const isPostponed = ({ result, reason }: GateRow): boolean =>
  result === "WAITING" && reason === REASON;
