export const FINDING_KINDS = ["error", "gap", "inconsistency", "improvement"] as const;
export type StageFindingKind = (typeof FINDING_KINDS)[number];

/** Something wrong with what a stage produced. */
export interface StageFinding {
  kind: StageFindingKind;
  source: "check" | "model";
  /** From the repository's root. */
  file: string;
  line?: number;
  quote?: string;
  issue: string;
  fix: string;
}

/** What a model says is wrong, before its quote has been looked up. */
export type StageClaim = Required<Omit<StageFinding, "source" | "line">>;

export function blocks({ kind }: StageFinding): boolean {
  return kind === "error" || kind === "gap";
}

/** The finding of a mechanical check. */
export function checkFinding(
  kind: StageFindingKind,
  { file, line }: { file: string; line?: number | undefined },
  issue: string,
  fix: string,
): StageFinding {
  return { kind, source: "check", file, ...(line !== undefined && { line }), issue, fix };
}

export function placeOf({ file, line }: StageFinding): string {
  return line === undefined ? file : `${file}:${line}`;
}
