// Turns what a reviewer wrote into claims about code that exists.
import {
  type Claim,
  capLatentSeverity,
  normaliseClaim,
  oneOf,
  type QuotedPlace,
} from "../../core/review/claim.ts";
import { isAtLeast } from "../../core/severity.ts";
import { linesOf } from "../../core/text.ts";
import {
  type AnchorContext,
  anchor,
  type ClaimDecision,
  candidatePaths,
  withoutSpace,
} from "../../models/anchor.ts";
import { isSettled } from "./evidence.ts";
import type { PlannedPass } from "./lenses.ts";
import type { ReportedClaim } from "./reply.ts";
import { dropClaim, type ReviewSession } from "./session.ts";

/** A shorter line, such as `return;`, says too little about where a claim belongs. */
const SHORTEST_LANDMARK = 12;

/** Normalises, anchors and caps each claim, and sets aside those of shadow lenses. */
export async function anchorClaims(
  reported: readonly ReportedClaim[],
  pass: PlannedPass,
  session: ReviewSession,
): Promise<Claim[]> {
  const { change, context } = session;
  const named = reported
    .flatMap((raw) => [raw, ...(raw.also ?? [])])
    .flatMap(({ file }) => candidatePaths(file));
  const code = {
    files: change.files,
    headTexts: await context.head.readAll(named),
    earlier: context.earlier.filter(isSettled),
  };
  return reported.flatMap((raw) => {
    const { claim, warnings } = normaliseClaim(raw, pass.name);
    const lens = pass.lenses.find(({ name }) => oneOf([name], raw.lens || raw.dimension));
    const decision = anchorLoosely({ ...claim, replacement: raw.replacement, lens: lens?.name }, code);
    if (!lens?.shadow) for (const warning of warnings) session.warnings.add(warning);
    if (decision.kind === "dropped") {
      if (!lens?.shadow) dropClaim(session, claim, decision.reason);
      return [];
    }
    const also = (raw.also ?? []).flatMap((place) => anchorPlace({ ...claim, ...place }, code));
    const kept = capLatentSeverity({ ...decision.claim, ...(also.length > 0 && { also }) });
    if (!lens?.shadow) return kept;
    session.shadowed.push(kept);
    return isAtLeast(kept.severity, "P1") ? { ...kept, onTrial: true } : [];
  });
}

/** A quote of several lines may skip some, or mix old with new. One line of it is then enough to place the claim. */
function anchorLoosely(claim: Claim, code: AnchorContext): ClaimDecision {
  const isFound = (quote: string): boolean => anchorPlace({ ...claim, quote }, code).length > 0;
  if (isFound(claim.quote)) return anchor(claim, code);
  const landmarks = linesOf(claim.quote).filter((line) => withoutSpace(line).length >= SHORTEST_LANDMARK);
  return anchor({ ...claim, quote: landmarks.find(isFound) ?? claim.quote, replacement: undefined }, code);
}

function anchorPlace(claim: Claim, code: AnchorContext): QuotedPlace[] {
  const decision = anchor(claim, { ...code, earlier: [] });
  if (decision.kind === "dropped") return [];
  const { file, line, quote } = decision.claim;
  return [{ file, line, quote }];
}
