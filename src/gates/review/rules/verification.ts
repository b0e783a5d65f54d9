import { type Claim, oneOf, severityNamed } from "../../../core/review/claim.ts";
import { isAtLeast } from "../../../core/severity.ts";
import { clip } from "../../../core/text.ts";
import { type ClaimDecision, linesQuoted, withoutSpace } from "../../../models/anchor.ts";
import { DISMISSALS, type VerifierReply } from "../../../models/replies.ts";

/** The shortest quote that can show intent. A brace or a keyword would be found in any file. */
const SHORTEST_QUOTE = 8;

/**
 * Decides what a verifier's answer does to a claim. `statedIntent` holds the only texts that can excuse
 * it: the change's intent, and the base's version of the file that the verifier names.
 */
export function applyVerifierReply(
  claim: Claim,
  answer: VerifierReply,
  statedIntent: readonly string[],
): ClaimDecision {
  switch (answer.verdict) {
    case "confirmed":
      return keptWithTrace(claim, answer);
    case "downgraded": {
      const severity = severityNamed(answer.severity ?? "");
      if (!severity)
        return keptUnverified(claim, answer, "The verifier downgraded this to no known severity.");
      return keptWithTrace(isAtLeast(severity, claim.severity) ? claim : { ...claim, severity }, answer);
    }
    case "dismissed":
      return applyDismissal(claim, answer, statedIntent);
  }
}

/** What the decision on one claim means for another of the same cause. A probe stays with the code that it tested. */
export function shareDecision(decision: ClaimDecision, claim: Claim): ClaimDecision {
  if (decision.kind === "dropped") return decision;
  const { severity, evidence, probe } = decision.claim;
  const milder = isAtLeast(severity, claim.severity) ? claim.severity : severity;
  const shared = probe && evidence ? { ...evidence, status: "PROOF_BY_TRACE" as const } : evidence;
  return { kind: "kept", claim: { ...claim, severity: milder, evidence: shared } };
}

function applyDismissal(claim: Claim, answer: VerifierReply, statedIntent: readonly string[]): ClaimDecision {
  const reason = oneOf(DISMISSALS, answer.reason);
  if (!reason) {
    const given = JSON.stringify(clip(answer.reason ?? "", 40));
    return keptUnverified(
      claim,
      answer,
      `The verifier's reason, ${given}, is not one that dismisses a claim.`,
    );
  }
  if (reason === "intentional" && !isQuoted(answer.quote ?? "", statedIntent)) {
    const note = "The verifier called this intentional, but quoted nothing from the base or the intent.";
    return keptUnverified(claim, answer, note);
  }
  return { kind: "dropped", reason: `Dismissed as ${reason}: ${answer.evidence}` };
}

function isQuoted(quote: string, texts: readonly string[]): boolean {
  if (withoutSpace(quote).length < SHORTEST_QUOTE) return false;
  return texts.some((text) => linesQuoted(text, quote).length > 0);
}

function keptWithTrace(claim: Claim, { evidence }: VerifierReply): ClaimDecision {
  return { kind: "kept", claim: { ...claim, evidence: { status: "PROOF_BY_TRACE", text: evidence } } };
}

function keptUnverified(claim: Claim, { evidence }: VerifierReply, note: string): ClaimDecision {
  return { kind: "kept", claim: { ...claim, evidence: { status: "UNPROBED", text: `${note} ${evidence}` } } };
}
