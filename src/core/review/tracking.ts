// A claim that has blocked is followed from tree to tree. Its standing depends on the tree that is
// judged, so that fixing it in the working tree does not clear it in the index, and undoing a fix reopens it.
import { squeeze } from "../text.ts";
import type { Claim } from "./claim.ts";

/** Fingerprints of the code, comments aside, in a claim's file and in its neighbours by import. */
export interface NearbyCodeFingerprint {
  own: string;
  around: string;
}

export interface TrackedClaim {
  claim: Claim;
  /** The subject whose review raised it. */
  raisedOn: string;
  /** The edits that brought it about: a fingerprint of each file, before and after. */
  work: { path: string; before: string; after: string }[];
  standsIn: NearbyCodeFingerprint[];
  /** Present while its latest check says that it is fixed. */
  fixed?: { vicinity: NearbyCodeFingerprint; evidence: string };
}

export function trackedStatusOf(
  { standsIn, fixed }: TrackedClaim,
  here: NearbyCodeFingerprint,
): "open" | "accepted" | "recheck" {
  const isHere = ({ own, around }: NearbyCodeFingerprint): boolean =>
    own === here.own && around === here.around;
  if (standsIn.some(isHere)) return "open";
  if (!fixed) return "recheck";
  const isFileAsFaulted = standsIn.some(({ own }) => own === here.own);
  return isFileAsFaulted && !isHere(fixed.vicinity) ? "recheck" : "accepted";
}

export function claimIdentity({ pass, file, quote, issue }: Claim): string {
  return JSON.stringify([pass, file, squeeze(quote), squeeze(issue)]);
}
