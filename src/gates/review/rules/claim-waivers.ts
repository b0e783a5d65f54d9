// A model words a claim differently each time, so a waiver knows it by the code, and by the rule or the gist.

import { fingerprintOf } from "../../../core/fingerprint.ts";
import { digest } from "../../../core/hash.ts";
import type { Claim } from "../../../core/review/claim.ts";
import { isAtLeast } from "../../../core/severity.ts";
import { squeeze } from "../../../core/text.ts";
import type { Waiver } from "../../../core/waiver.ts";
import { linesQuoted, sharesMostWords } from "../../../models/anchor.ts";

/** "PLACE-WORDS": the rule and the quoted code, then what was said of them. */
export function claimKey(claim: Claim): string {
  return `${placeOf(claim)}-${wordingOf(claim)}`;
}

/**
 * The id of the waiver that covers `claim`, whose whole `line` of code stands in for a quote of part of it.
 * Other words are taken for the same claim unless they are graver, or their reading has another claim that
 * fits the waiver too: those are then two defects.
 */
export function waiverOf(
  claim: Claim,
  all: readonly Claim[],
  waivers: readonly Waiver[],
  line = claim.quote,
): string | undefined {
  const key = claimKey(claim);
  const verbatim = waivers.find(({ claims }) => claims?.includes(key));
  if (verbatim) return verbatim.id;

  const siblings = all.filter(
    (other) => other !== claim && other.pass === claim.pass && other.cycle === claim.cycle,
  );
  const isCovered = (other: Claim, waiver: Waiver): boolean =>
    fits(other, waiver) ||
    (linesQuoted(line, other.quote).length > 0 && fits({ ...other, quote: line }, waiver));
  return waivers.find(
    (waiver) =>
      isAtLeast(waiver.severity ?? "P0", claim.severity) &&
      isCovered(claim, waiver) &&
      !siblings.some((sibling) => isCovered(sibling, waiver)),
  )?.id;
}

/** The same code, under the same rule or in much the same words. Another defect on that line is neither. */
function fits(claim: Claim, { id, claims = [id], rule, issue = "" }: Waiver): boolean {
  const isWaived = (place: string): boolean => claims.some((known) => known.startsWith(place));
  if (isWaived(placeOf(claim))) return true;
  if (rule === undefined || !isWaived(placeOf({ ...claim, rule }))) return false;
  return (
    claims.some((known) => known.endsWith(`-${wordingOf(claim)}`)) ||
    sharesMostWords(claim.issue, `${rule} ${issue}`)
  );
}

function placeOf({ rule, file, quote }: Claim): string {
  return fingerprintOf({ gate: "review", rule, file, code: quote }, 0);
}

function wordingOf({ issue }: Claim): string {
  return digest(squeeze(issue)).slice(0, 6);
}
