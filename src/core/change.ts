import { sumOf } from "./lists.ts";

export type TreeId = string;

/** Which change to judge. "uncommitted" falls back to "committed" when there is nothing uncommitted. */
export type Selection =
  | { kind: "uncommitted" | "staged" | "committed" | "full" }
  | { kind: "base"; ref: string }
  /** The working tree, against a base that an earlier run settled. */
  | { kind: "since"; base: TreeId; baseLabel: string }
  /** From one commit to another. With no `from`, every file of `to`. */
  | { kind: "range"; from?: string; to: string }
  /** What one commit brings that none of its parents has. */
  | { kind: "commit"; commit: string }
  | { kind: "patch"; patch: Uint8Array | string };

/** A file as it stands on one side of a change. */
export interface FileVersion {
  path: string;
  /** The blob's id; for a submodule, the commit that it points to. */
  blob: string;
  kind: "text" | "binary" | "symlink" | "submodule";
  /** Decoded, with `\n` line ends and no byte-order mark. Empty unless `kind` is "text". */
  text: string;
}

/** `count` lines from line `start`, counting from 1. An empty range lies just before `start`. */
export interface LineRange {
  start: number;
  count: number;
}

/** One edit, without context: lines of the base that gave way to lines of the head. */
export interface Hunk {
  removed: LineRange;
  added: LineRange;
}

export interface ChangedFile {
  /** The head's path, or the base's when the file was deleted. */
  path: string;
  status: "added" | "modified" | "deleted" | "renamed";
  before?: FileVersion;
  after?: FileVersion;
  hunks: Hunk[];
}

/** Two git trees and what differs between them. */
export interface Change {
  base: TreeId;
  tree: TreeId;
  /** What the two sides are, in the user's terms: "HEAD (1a2b3c4)", "the working tree". */
  baseLabel: string;
  headLabel: string;
  files: ChangedFile[];
  /** What the author says the change is for: `--intent`, or else its pull request, commits and prompts. May be empty. */
  intent: string;
  /** The intent was gathered and not given, and so grows with every commit or prompt. */
  isIntentLogged?: boolean;
  /** The two trees without Proofmark's bookkeeping, which `files` leaves out too. */
  code?: { base: TreeId; tree: TreeId };
}

/** The trees to key a result on, so that recording a waiver or saving a report reruns nothing. */
export function codeTreesOf({ base, tree, code }: Change): { base: TreeId; tree: TreeId } {
  return code ?? { base, tree };
}

export function linesIn({ start, count }: LineRange): number[] {
  return Array.from({ length: count }, (_, offset) => start + offset);
}

/** The part of a text's lines that a range covers. */
export function linesAt(lines: readonly string[], { start, count }: LineRange): string[] {
  return lines.slice(start - 1, start - 1 + count);
}

/** The numbers of the head's lines that the change wrote. */
export function addedLines(file: ChangedFile): Set<number> {
  return new Set(file.hunks.flatMap((hunk) => linesIn(hunk.added)));
}

/** Lines added plus lines removed. */
export function changedLineCount(files: readonly ChangedFile[]): number {
  const hunks = files.flatMap((file) => file.hunks);
  return sumOf(hunks, ({ added, removed }) => added.count + removed.count);
}

/** Where a line of the base stands at head. A line that was edited or removed maps to the start of its hunk. */
export function headLineOf(file: ChangedFile, baseLine: number): number {
  let shift = 0;
  for (const { removed, added } of file.hunks) {
    if (baseLine < removed.start) break;
    if (baseLine < removed.start + removed.count) return added.start;
    shift += added.count - removed.count;
  }
  return baseLine + shift;
}
