// A change as reports show it: plain data, with context lines.
import { type ChangedFile, type FileVersion, type Hunk, linesAt } from "./change.ts";
import { linesOf } from "./text.ts";

const CONTEXT_LINES = 3;

export interface DiffLine {
  sign: " " | "+" | "-";
  text: string;
}

/** `baseStart` and `headStart` are the numbers, from 1, that its first line has or would have on each side. */
export interface DiffHunk {
  baseStart: number;
  headStart: number;
  lines: DiffLine[];
}

export interface DiffFile {
  /** The head's path, or the base's when the file was deleted. */
  path: string;
  /** Present when the file was renamed. */
  previousPath?: string;
  status: ChangedFile["status"];
  kind: FileVersion["kind"];
  hunks: DiffHunk[];
}

/** A removed line has no `head`, and an added one no `base`. */
export interface NumberedLine extends DiffLine {
  base?: number;
  head?: number;
}

/** The file's edits with three lines of context, joined where their contexts meet, as in `git diff`. */
export function diffOf({ path, status, before, after, hunks }: ChangedFile): DiffFile {
  const base = linesOf(before?.text ?? "");
  const head = linesOf(after?.text ?? "");
  return {
    path,
    ...(status === "renamed" && { previousPath: before?.path }),
    status,
    kind: (after ?? before)?.kind ?? "text",
    hunks: neighbours(hunks).map((edits) => hunkOf(edits, base, head)),
  };
}

export function numbered({ baseStart, headStart, lines }: DiffHunk): NumberedLine[] {
  let [base, head] = [baseStart, headStart];
  return lines.map((line) => ({
    ...line,
    ...(line.sign !== "+" && { base: base++ }),
    ...(line.sign !== "-" && { head: head++ }),
  }));
}

type Edits = [Hunk, ...Hunk[]];

function neighbours(edits: readonly Hunk[]): Edits[] {
  const groups: Edits[] = [];
  let end = 0;
  for (const edit of edits) {
    const group = groups.at(-1);
    if (group && edit.added.start - end <= 2 * CONTEXT_LINES) group.push(edit);
    else groups.push([edit]);
    end = edit.added.start + edit.added.count;
  }
  return groups;
}

function hunkOf(edits: Edits, base: readonly string[], head: readonly string[]): DiffHunk {
  const [first] = edits;
  const lead = Math.min(CONTEXT_LINES, first.added.start - 1);
  const lines: DiffLine[] = [];
  const take = (sign: DiffLine["sign"], start: number, count: number): void => {
    for (const text of linesAt(sign === "-" ? base : head, { start, count })) lines.push({ sign, text });
  };
  let next = first.added.start - lead;
  for (const { removed, added } of edits) {
    take(" ", next, added.start - next);
    take("-", removed.start, removed.count);
    take("+", added.start, added.count);
    next = added.start + added.count;
  }
  take(" ", next, CONTEXT_LINES);
  return { baseStart: first.removed.start - lead, headStart: first.added.start - lead, lines };
}
