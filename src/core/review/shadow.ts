import type { Claim } from "./claim.ts";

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

const PROMOTION = { judged: 20, falseRate: 0.1 };

/** Shadow lenses ride in a real pass, so their claims are told apart by the lens or dimension that they name. */
export function isShadowed(
  claim: { lens?: string; dimension: string },
  shadow: readonly { name: string }[],
): boolean {
  return shadow.some(({ name }) => name === claim.lens || name === claim.dimension.replaceAll("_", "-"));
}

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

/** Whether a shadow lens has earned a voice, by how people judged its findings. */
export function mayBePromoted({ real, mistaken }: { real: number; mistaken: number }): boolean {
  const judged = real + mistaken;
  return judged >= PROMOTION.judged && mistaken / judged < PROMOTION.falseRate;
}
