import type { Config } from "../../config/config.ts";
import { WAIVERS_FILE } from "../../core/bookkeeping.ts";
import { PROFILES } from "../../core/gates.ts";
import type { Receipt } from "./receipt.ts";

/** What a receipt must meet. */
export interface ReceiptRequirements {
  /** The base's. */
  config: Config;
  /** The findings that the tree in question waives. */
  waived: ReadonlySet<string>;
}

/** Why a receipt is not good enough, if it is not. Completes "The receipt ...". */
export function whyInsufficient(
  { predicate }: Receipt,
  { config, waived }: ReceiptRequirements,
): string | undefined {
  const { profile, route, gates, models, selfReviewed, waivers } = predicate;
  if (route === "hotfix" && !config.hotfix) {
    return 'is for a hotfix, which counts only under "hotfix: true" in the configuration';
  }
  if (PROFILES.indexOf(profile) < PROFILES.indexOf(config.profile)) {
    return `is of the ${profile} profile, and this repository asks for ${config.profile}`;
  }
  const unrun = gates.find(({ gate, off }) => off && config.gates[gate] !== "off");
  if (unrun) return `was earned with ${unrun.gate} switched off, and this repository asks for it`;

  const isReviewed =
    models.length > 0 || gates.some(({ gate, result }) => gate === "review" && result !== "SKIP");
  const needsReview = config.review.required && config.gates.review !== "off" && route === "code";
  if (needsReview && !isReviewed) return "has no review, and this repository requires one";
  if (config.review.required === "independent" && selfReviewed) {
    return "rests on a self-review, and this repository requires an independent one";
  }
  const lost = waivers.find((id) => !waived.has(id));
  return lost && `relies on a waiver of ${lost}, which ${WAIVERS_FILE} in this tree does not hold`;
}
