import type { Change } from "../../../core/change.ts";
import type { AdvisoryItem, LaneRecord } from "../../../core/review/advisory.ts";
import type { ModelClient } from "../../../models/client.ts";
import type { GateContext } from "../../gate.ts";

/** What every lane works with. The change is already masked. */
export interface LaneContext {
  change: Change;
  context: GateContext;
  client: ModelClient;
}

export interface LaneResult<Kept = LaneRecord> {
  record: Kept;
  advice?: AdvisoryItem[];
  warnings?: string[];
}

export const AWAITS_AGENT = 'Its task awaits your agent: see "proofmark task next".';

export const absent = (reason: string): LaneRecord => ({ status: "absent", reason });
export const failed = (reason: string): LaneRecord => ({ status: "failed", reason });
