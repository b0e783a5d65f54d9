import { digest } from "../hash.ts";
import { distinctBy } from "../lists.ts";
import type { Severity } from "../severity.ts";
import { squeeze } from "../text.ts";
import type { Claim } from "./claim.ts";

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

/** What the overseer found missing from a change, and what it found wrong in the diff. */
export interface OverseerReply {
  omissions: { tier: AdviceTier; issue: string }[];
  anchored: { tier: AdviceTier; file: string; quote: string; issue: string }[];
}

/** Whether an advisory lane ran. A lane is a check beside the review that never blocks. */
export interface LaneRecord {
  status: "ran" | "waived" | "absent" | "failed";
  /** Why it did not run, with the remedy. For a waiver, the person's own words. */
  reason?: string;
  model?: string;
  /** Claims set aside because their quote is not in the file. */
  unanchored?: number;
  /** It had nothing to do, so a brief report does not mention it. */
  idle?: boolean;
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

/** What is on trial in a review: kept in the verdict's data, and shown in no report. */
export interface ShadowRecord {
  /** The claims of shadow lenses. */
  claims: Claim[];
  panel: ShadowVerdict[];
}

/** One shadow reviewer's opinion, beside the real one. Its claims are anchored, but not verified. */
export interface ShadowVerdict {
  model: string;
  verdict: ShadowOpinion;
  real: ShadowOpinion;
  claims: Claim[];
  /** Why it is undecided. */
  cause?: string;
}

export type ShadowOpinion = "pass" | "block" | "undecided";

export interface ShadowAgreement {
  model: string;
  /** Reviews that both sides decided. */
  compared: number;
  /** Absent until there is something to compare. */
  rate?: number;
  onlyShadowBlocked: number;
  onlyRealBlocked: number;
  undecided: number;
}

export const PROMOTION = { judged: 20, falseRate: 0.1 };

/** How often each shadow reviewer came to the real review's verdict. */
export function agreementOf(verdicts: readonly Omit<ShadowVerdict, "claims">[]): ShadowAgreement[] {
  return [...new Set(verdicts.map(({ model }) => model))].sort().map((model) => {
    const own = verdicts.filter((entry) => entry.model === model);
    const decided = own.filter(({ verdict, real }) => verdict !== "undecided" && real !== "undecided");
    const differing = decided.filter(({ verdict, real }) => verdict !== real);
    return {
      model,
      compared: decided.length,
      ...(decided.length > 0 && { rate: (decided.length - differing.length) / decided.length }),
      onlyShadowBlocked: differing.filter(({ verdict }) => verdict === "block").length,
      onlyRealBlocked: differing.filter(({ real }) => real === "block").length,
      undecided: own.length - decided.length,
    };
  });
}

/** Whether a shadow lens's findings have proved accurate enough to be shown. */
export function mayBePromoted({ real, mistaken }: { real: number; mistaken: number }): boolean {
  const judged = real + mistaken;
  return judged >= PROMOTION.judged && mistaken / judged < PROMOTION.falseRate;
}
