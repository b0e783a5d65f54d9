// Which waivers count for a change, and which findings they cover.
import type { Finding } from "./finding.ts";
import { digest } from "./hash.ts";
import type { Severity } from "./severity.ts";

/** A person's decision that a finding does not count. `id` and `claims` name the code that it covers. */
export interface Waiver {
  id: string;
  reason: string;
  why: string;
  /** `why` is also a standing rule for reviewers. */
  constraint?: boolean;
  gate?: string;
  rule?: string;
  file?: string;
  severity?: Severity;
  issue?: string;
  date?: string;
  /** For a review's finding, the key of each claim that was merged into it. */
  claims?: string[];
}

/** A waiver as a verdict lists it. */
export interface ListedWaiver extends Waiver {
  /** The change adds it, or alters it. */
  added: boolean;
  /** False for an added one under CI, until it is accepted. */
  counts: boolean;
  applied: boolean;
}

export interface ChangeWaivers {
  inForce: Waiver[];
  added: Waiver[];
}

/** A waiver that the change removes never counts. One that it alters, unaccepted, counts as it was. */
export function waiversBetween(base: Waiver[], head: Waiver[], acceptsAdded: boolean): ChangeWaivers {
  const before = new Set(base.map((waiver) => digest(waiver)));
  const added = head.filter((waiver) => !before.has(digest(waiver)));
  const kept = new Set(head.map(({ id }) => id));
  return { inForce: acceptsAdded ? head : base.filter(({ id }) => kept.has(id)), added };
}

/** The review matches its claims by itself, since they must not reach its verifier or its cycles. */
export function applyWaivers(
  findings: readonly Finding[],
  { inForce }: ChangeWaivers,
): Record<"findings" | "waived", Finding[]> {
  const ids = new Set(inForce.flatMap(({ id, claims }) => (claims ? [] : [id])));
  const marked = findings.map((finding) =>
    ids.has(finding.id) ? { ...finding, waiver: finding.id } : finding,
  );
  return {
    findings: marked.filter(({ waiver }) => !waiver),
    waived: marked.filter(({ waiver }) => waiver).map((finding) => ({ ...finding, blocking: false })),
  };
}

/** Those that the change adds, then the older ones that applied. */
export function listWaivers({ inForce, added }: ChangeWaivers, waived: readonly Finding[]): ListedWaiver[] {
  const used = new Set(waived.map(({ waiver }) => waiver));
  const applied = inForce.filter(({ id }) => used.has(id));
  return [...new Set([...added, ...applied])].map((waiver) => ({
    ...waiver,
    added: added.includes(waiver),
    counts: inForce.includes(waiver),
    applied: applied.includes(waiver),
  }));
}
