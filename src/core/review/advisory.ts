import { digest } from "../hash.ts";
import { distinctBy } from "../lists.ts";
import type { Severity } from "../severity.ts";
import { squeeze } from "../text.ts";
import type { ShadowRecord } from "./shadow.ts";

export const TIERS = ["MUST-ADDRESS", "SHOULD-CONSIDER", "NOTE"] as const;
export type AdviceTier = (typeof TIERS)[number];

export const TIER_BY_SEVERITY: Record<Severity, AdviceTier> = {
  P0: "MUST-ADDRESS",
  P1: "MUST-ADDRESS",
  P2: "SHOULD-CONSIDER",
  P3: "NOTE",
};

/** A remark from a lane that never blocks. One about an omission has no place. */
export interface AdvisoryItem {
  /** The same for the same remark, wherever its line moves. */
  id: string;
  lane: "prose" | "overseer";
  tier: AdviceTier;
  issue: string;
  file?: string;
  line?: number;
  quote?: string;
}

export interface LaneRecord {
  status: "ran" | "waived" | "absent" | "failed";
  /** Why it did not run, with the remedy. For a waiver, the person's own words. */
  reason?: string;
  model?: string;
  /** Claims set aside because their quote is not in the file. */
  unanchored?: number;
}

export interface LaneRecords {
  prose: LaneRecord;
  /** `bundle` is the digest of what was, or would be, sent. */
  overseer: LaneRecord & { bundle?: string };
  shadow: LaneRecord & ShadowRecord;
}

/** Gives remarks their ids, drops repeats, and puts the weightiest first. */
export function adviceOf(remarks: readonly Omit<AdvisoryItem, "id">[]): AdvisoryItem[] {
  const items = remarks
    .toSorted((a, b) => TIERS.indexOf(a.tier) - TIERS.indexOf(b.tier))
    .map((remark) => {
      const { lane, file, quote = "", issue } = remark;
      return { id: digest(lane, file, squeeze(quote), squeeze(issue)).slice(0, 12), ...remark };
    });
  return distinctBy(items, ({ id }) => id);
}
