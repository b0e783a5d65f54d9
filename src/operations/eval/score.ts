import type { Finding } from "../../core/finding.ts";
import type { EvalCase, EvalLabel } from "./cases.ts";

type Place = Pick<Finding, "file" | "line">;

export interface EvalFinding extends Place, Pick<Finding, "severity" | "issue" | "blocking"> {
  /** The other places that it names. */
  also?: Place[];
}

/** A label and a finding that may be about the same problem. */
export interface LabelMatch {
  label: EvalLabel;
  finding: EvalFinding;
}

export interface CaseScore {
  name: string;
  clean: boolean;
  found: LabelMatch[];
  missed: EvalLabel[];
  invented: EvalFinding[];
}

/** A ratio is null when there was nothing to divide by. */
export interface EvalTotals {
  labels: number;
  findings: number;
  matched: number;
  precision: number | null;
  recall: number | null;
  f1: number | null;
  blocking: { findings: number; matched: number; precision: number | null };
  clean: { changes: number; blocked: number };
}

const NEARBY_LINES = 5;

export function placesOf(finding: EvalFinding): Place[] {
  return [finding, ...(finding.also ?? [])];
}

export function pairByPlace(labels: readonly EvalLabel[], findings: readonly EvalFinding[]): LabelMatch[] {
  const isNear = ({ file, lines }: EvalLabel, place: Place): boolean =>
    file === place.file &&
    (!lines || (place.line >= lines[0] - NEARBY_LINES && place.line <= lines[1] + NEARBY_LINES));
  return labels.flatMap((label) =>
    findings
      .filter((finding) => placesOf(finding).some((place) => isNear(label, place)))
      .map((finding) => ({ label, finding })),
  );
}

/** Matches as many labels as possible, each to a finding of its own. Blocking findings choose first. */
export function scoreCase(
  { name, labels }: Pick<EvalCase, "name" | "labels">,
  findings: readonly EvalFinding[],
  pairings: readonly LabelMatch[],
): CaseScore {
  const taken = new Map<EvalLabel, EvalFinding>();
  const assign = (finding: EvalFinding, tried: Set<EvalLabel>): boolean =>
    pairings.some((pairing) => {
      if (pairing.finding !== finding || tried.has(pairing.label)) return false;
      const holder = taken.get(pairing.label);
      tried.add(pairing.label);
      if (holder && !assign(holder, tried)) return false;
      taken.set(pairing.label, finding);
      return true;
    });
  const blockingFirst = [...findings].sort((a, b) => Number(b.blocking) - Number(a.blocking));
  const invented = blockingFirst.filter((finding) => !assign(finding, new Set()));
  const found = [...taken].map(([label, finding]) => ({ label, finding }));
  const missed = labels.filter((label) => !taken.has(label));
  return { name, clean: labels.length === 0, found, missed, invented };
}

export function totalsOf(scores: readonly CaseScore[]): EvalTotals {
  const ratio = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);
  const blocks = ({ blocking }: EvalFinding): boolean => blocking;
  const right = scores.flatMap(({ found }) => found.map(({ finding }) => finding));
  const all = [...right, ...scores.flatMap(({ invented }) => invented)];
  const labels = right.length + scores.flatMap(({ missed }) => missed).length;
  const blocking = { findings: all.filter(blocks).length, matched: right.filter(blocks).length };
  const clean = scores.filter((score) => score.clean);
  return {
    labels,
    findings: all.length,
    matched: right.length,
    precision: ratio(right.length, all.length),
    recall: ratio(right.length, labels),
    f1: ratio(2 * right.length, all.length + labels),
    blocking: { ...blocking, precision: ratio(blocking.matched, blocking.findings) },
    clean: { changes: clean.length, blocked: clean.filter(({ invented }) => invented.some(blocks)).length },
  };
}
