/** A remark on a range of the head's lines. Without `lines` it is about the whole file. */
export interface EvalLabel {
  file: string;
  lines?: [from: number, to: number];
  note: string;
}

export type EvalFiles = Record<string, string>;

export type EvalSource =
  | { kind: "files"; before: EvalFiles; after: EvalFiles }
  | { kind: "commits"; repo: string; base: string; head: string };

/** A change, and what a review should find in it. A reviewer sees only the source and the intent. */
export interface EvalCase {
  name: string;
  intent: string;
  source: EvalSource;
  labels: EvalLabel[];
  /** Known to hold no defect. A change that merely has no labels is not clean. */
  clean: boolean;
}
