import type { Observation } from "../../../core/finding.ts";
import { distinctBy } from "../../../core/lists.ts";
import { blocksAt, type Claim, type QuotedPlace } from "../../../core/review/claim.ts";
import { bySeverity } from "../../../core/severity.ts";
import { byText, squeeze } from "../../../core/text.ts";
import { type Cause, groupByCause } from "./causes.ts";
import { claimKey } from "./claim-waivers.ts";
import { fixOf } from "./fix.ts";

const UNCHECKED = "No verifier has checked this claim.";
const ON_TRIAL = "It comes from a lens that is on trial, so it does not block.";

/** One of each claim that a pass made twice, as it may where the parts of a split file overlap. */
export function distinctClaims(claims: readonly Claim[]): Claim[] {
  const gravestFirst = claims.toSorted((a, b) => bySeverity(a.severity, b.severity));
  return distinctBy(gravestFirst, ({ pass, file, line, issue }) =>
    JSON.stringify([pass, file, line, squeeze(issue)]),
  );
}

/** Makes one finding of each cause. No claim is lost or outvoted. `textOf` gives a file as it is at head. */
export function mergeClaims(
  claims: readonly Claim[],
  textOf: (file: string) => string = () => "",
): Observation[] {
  const weightiestFirst = claims.toSorted((a, b) => byWeight(a, b) || byPlace(a, b));
  return groupByCause(weightiestFirst).map((cause) => observationOf(cause, textOf(cause[0].file)));
}

/** Where else than at `lead` the claims of its cause place the fault. */
export function otherPlacesOf(lead: Claim, cause: readonly Claim[]): QuotedPlace[] {
  const places = [lead, ...cause].flatMap(({ file, line, quote, also = [] }) => [
    { file, line, quote },
    ...also,
  ]);
  return distinctBy(places, ({ file, line }) => `${line} ${file}`).slice(1);
}

/** A total order, so that it never matters which pass answered first. */
function byPlace(a: Claim, b: Claim): number {
  const textOf = (claim: Claim): string =>
    JSON.stringify([claim.file, claim.pass, claim.cycle, claim.issue, claim.quote, claim.severity, claim]);
  return a.line - b.line || byText(textOf(a), textOf(b));
}

/** A checked claim leads, so that an unchecked one never lends its severity to a finding that blocks. */
function byWeight(a: Claim, b: Claim): number {
  return (
    Number(blocksOf(b) === "always") - Number(blocksOf(a) === "always") ||
    bySeverity(a.severity, b.severity) ||
    Number(b.probe !== undefined) - Number(a.probe !== undefined) ||
    Number(b.evidence !== undefined) - Number(a.evidence !== undefined)
  );
}

function blocksOf(claim: Claim): Observation["blocks"] {
  if (claim.binding) return "always";
  return claim.evidence ? blocksAt(claim.severity) : "never";
}

function observationOf(cause: Cause, text: string): Observation {
  const [lead] = cause;
  const { file, line, severity, issue, suggestion, rule, dimension, confidence } = lead;
  const { lens, model, cappedFrom, probe, deferred, waiver } = lead;
  const places = otherPlacesOf(lead, cause).map(({ file, line }) => ({ file, line }));
  const fix = fixOf(lead, text);
  const detail = detailOf(cause, places);
  const extras = Object.entries({ lens, model, cappedFrom, probe, deferred, waiver, fix, detail });
  return {
    ...{ file, line, severity, issue, suggestion, rule, dimension, confidence },
    ...Object.fromEntries(extras.filter(([, value]) => value)),
    ...(places.length > 0 && { places }),
    subject: lead.quote,
    passes: [...new Set(cause.map(({ pass }) => pass))],
    claims: cause.map((claim) => {
      const { pass, line, severity, issue, model, lens } = claim;
      return { key: claimKey(claim), pass, line, severity, issue, model, lens };
    }),
    reachability: cause.some((claim) => claim.reachability === "live") ? "live" : "latent",
    evidence: lead.evidence ?? { status: "UNPROBED", text: lead.onTrial ? ON_TRIAL : UNCHECKED },
    blocks: blocksOf(lead),
  };
}

/** The other places, and whatever was said in other words than the lead's. */
function detailOf(cause: Cause, places: NonNullable<Observation["places"]>): string {
  const rewordings = distinctBy(cause, ({ issue }) => squeeze(issue)).slice(1);
  return [
    ...places.map(({ file, line }) => `Also at ${file}:${line}`),
    ...rewordings.map(({ severity, pass, issue }) => `In other words (${severity}, ${pass}): ${issue}`),
  ].join("\n");
}
