import type { Finding } from "../../core/finding.ts";
import { digest } from "../../core/hash.ts";
import type { AdviceTier, AdvisoryItem } from "../../core/review/advisory.ts";
import type { Claim } from "../../core/review/claim.ts";
import type { Severity } from "../../core/severity.ts";
import { squeeze } from "../../core/text.ts";
import type { Verdict } from "../../core/verdict.ts";
import type { LedgerEntryKind } from "./entry.ts";

export interface ReportedFinding {
  kind: LedgerEntryKind;
  finding: Finding;
}

const SEVERITY_BY_TIER: Record<AdviceTier, Severity> = {
  "MUST-ADDRESS": "P1",
  "SHOULD-CONSIDER": "P2",
  NOTE: "P3",
};

/** Everything that a verdict says about the code, each in the shape of a finding. */
export function reportedIn({ findings, review }: Verdict): ReportedFinding[] {
  const { claims = [], panel = [] } = review?.lanes?.shadow ?? {};
  const shadowed = [...claims, ...panel.flatMap(({ model, claims }) => claims.map((c) => ({ ...c, model })))];
  const as = (kind: LedgerEntryKind, list: Finding[]): ReportedFinding[] =>
    list.map((finding) => ({ kind, finding }));
  return [
    ...as("finding", findings),
    ...as("advisory", (review?.advisory ?? []).map(fromAdvice)),
    ...as("shadow", shadowed.map(fromClaim)),
  ];
}

function fromAdvice({ id, lane, tier, issue, file = "", line = 0, quote }: AdvisoryItem): Finding {
  return {
    id,
    gate: "review",
    rule: lane,
    file,
    line,
    severity: SEVERITY_BY_TIER[tier],
    issue,
    suggestion: "",
    detail: quote,
    confidence: 0.5,
    blocking: false,
  };
}

function fromClaim({ pass, quote, ...claim }: Claim): Finding {
  const { rule, file, line, severity, issue, suggestion, dimension, lens, model, confidence } = claim;
  const id = digest("shadow", lens, model, rule, file, squeeze(quote)).slice(0, 12);
  const report = { rule, file, line, severity, issue, suggestion, dimension, lens, model, confidence };
  return { id, gate: "review", ...report, passes: [pass], blocking: false };
}
