import type { Evidence, Finding } from "../../core/finding.ts";
import { sumOf } from "../../core/lists.ts";

/** How the findings of one kind were judged: `mistaken` ones were false alarms, and the others `real`. */
export interface DecisionCounts {
  real: number;
  mistaken: number;
}

/** Each from 0 to 1, and higher for a finding that is likelier to be true. */
export interface ConfidenceSignals {
  history: number;
  evidence: number;
  agreement: number;
  model: number;
}

const WEIGHTS: ConfidenceSignals = { history: 0.3, evidence: 0.35, agreement: 0.15, model: 0.2 };

/** Every history starts with these, so that none at all is sensible and one rejection is not the whole story. */
const PRIOR: DecisionCounts = { real: 8, mistaken: 2 };

const EVIDENCE: Record<Evidence["status"] | "none", number> = {
  REPRODUCED: 1,
  PROOF_BY_TRACE: 0.8,
  UNPROBED: 0.5,
  none: 0.3,
  REFUTED: 0,
};

export function confidenceOf(
  finding: Pick<Finding, "confidence" | "evidence" | "passes">,
  { real, mistaken }: DecisionCounts,
): { confidence: number; signals: ConfidenceSignals } {
  const signals = {
    history: rounded((real + PRIOR.real) / (real + mistaken + PRIOR.real + PRIOR.mistaken)),
    evidence: EVIDENCE[finding.evidence?.status ?? "none"],
    // Passes use different lenses, so one that says nothing does not disagree. Each that agrees halves the distance to 1.
    agreement: rounded(1 - 0.5 ** Math.max(1, new Set(finding.passes).size)),
    model: finding.confidence,
  };
  const names = Object.keys(WEIGHTS) as (keyof ConfidenceSignals)[];
  return {
    confidence: rounded(sumOf(names, (name) => WEIGHTS[name] * signals[name])),
    signals,
  };
}

function rounded(fraction: number): number {
  return Math.round(fraction * 100) / 100;
}
