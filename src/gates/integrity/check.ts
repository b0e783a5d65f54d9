import type { Change } from "../../core/change.ts";
import type { GateResult } from "../../core/gates.ts";
import type { GateContext } from "../gate.ts";

/** Looks for one family of ways to game the checks. */
export type IntegrityCheck = (
  change: Change,
  context: GateContext,
) => Promise<Pick<GateResult, "findings" | "gaps" | "leftOut">>;
