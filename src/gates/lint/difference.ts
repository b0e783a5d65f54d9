import { addedLines, type ChangedFile, headLineOf, type LineRange } from "../../core/change.ts";
import { groupBy } from "../../core/lists.ts";
import { squeeze } from "../../core/text.ts";
import type { LocatedDiagnostic } from "./locate.ts";

/** A diagnostic of the base or of the head, with its position mapped onto the head. */
interface MappedDiagnostic {
  diagnostic: LocatedDiagnostic;
  file: string;
  /** Its file is not among those being judged. */
  isElsewhere?: boolean;
  /** Where its line stands at head, if the change left that line alone. */
  line?: number;
  /** Otherwise, the edit that its line is part of, and the line's text. */
  edit?: { index: number; code: string };
}

/** Two diagnostics of one rule are the same if a way of pairing gives both the same key. */
interface Pairing {
  key(mapped: MappedDiagnostic): unknown[] | false | undefined;
  confirm?(old: MappedDiagnostic, current: MappedDiagnostic): boolean;
}

/** Messages quote line numbers and measures: "first defined on line 12", "too long (93 > 88)". */
const messageWithoutNumbers = ({ diagnostic }: MappedDiagnostic): string =>
  diagnostic.message.replace(/(?<!\w)\d+/g, "#");

/** From the surest to the loosest, so that among duplicates the one left over is the one that is new. */
const PAIRINGS: readonly Pairing[] = [
  // An untouched line.
  { key: (it) => !it.edit && [it.file, it.line, it.diagnostic.column, it.diagnostic.message] },
  { key: (it) => !it.edit && [it.file, it.line, messageWithoutNumbers(it)] },
  // The same spot, described otherwise, as when a type that the message spells out has gained a field.
  {
    key: (it) =>
      !it.edit && Boolean(it.line && it.diagnostic.column) && [it.file, it.line, it.diagnostic.column],
  },
  // A line that moved, within its file or to another.
  { key: (it) => it.edit && [it.file, it.edit.code, messageWithoutNumbers(it)] },
  { key: (it) => it.edit && [it.edit.code, messageWithoutNumbers(it)] },
  // A line that was edited, where it stood or on its way elsewhere.
  { key: (it) => it.edit && [it.file, it.edit.index, messageWithoutNumbers(it)], confirm: areAlike },
  { key: (it) => it.edit && [it.file, it.edit.index, messageWithoutNumbers(it)] },
  { key: (it) => it.edit && [messageWithoutNumbers(it)], confirm: areAlike },
  // A line that shifted in a file which the run was told to leave out, so that its edits are unknown here.
  { key: (it) => it.isElsewhere && [it.file, it.diagnostic.column, it.diagnostic.message] },
  // A measure of a whole file, which tools report on whichever line passes the limit.
  {
    key: (it) => messageWithoutNumbers(it) !== it.diagnostic.message && [it.file, messageWithoutNumbers(it)],
    confirm: (a, b) => !a.edit || !b.edit,
  },
];

/** The diagnostics of the head that the base did not have. Each old one excuses one new one at most. */
export function newDiagnostics(
  base: readonly LocatedDiagnostic[],
  head: readonly LocatedDiagnostic[],
  files: readonly ChangedFile[],
): LocatedDiagnostic[] {
  const old = new Set(base.map(mapperFor(files, "before")));
  const current = new Set(head.map(mapperFor(files, "after")));
  for (const pairing of PAIRINGS) removePairs(old, current, pairing);
  return [...current].map(({ diagnostic }) => diagnostic);
}

/** Returns a test for whether the change wrote a diagnostic's line, or for a whole file, added the file. */
export function writtenBy(files: readonly ChangedFile[]): (diagnostic: LocatedDiagnostic) => boolean {
  const written = new Map(files.map((file) => [file.path, addedLines(file)]));
  const added = new Set(files.filter(({ before }) => !before).map(({ path }) => path));
  return ({ file, line }) => (line === 0 ? added.has(file) : (written.get(file)?.has(line) ?? false));
}

function removePairs(
  old: Set<MappedDiagnostic>,
  current: Set<MappedDiagnostic>,
  { key, confirm }: Pairing,
): void {
  const keyOf = (mapped: MappedDiagnostic): string | undefined => {
    const parts = key(mapped);
    return parts ? JSON.stringify([mapped.diagnostic.rule, parts]) : undefined;
  };
  const waiting = groupBy(old, keyOf);
  waiting.delete(undefined);
  for (const mapped of current) {
    const candidates = waiting.get(keyOf(mapped)) ?? [];
    const index = candidates.findIndex((candidate) => confirm?.(candidate, mapped) ?? true);
    if (index < 0) continue;
    for (const match of candidates.splice(index, 1)) old.delete(match);
    current.delete(mapped);
  }
}

function mapperFor(
  files: readonly ChangedFile[],
  side: "before" | "after",
): (diagnostic: LocatedDiagnostic) => MappedDiagnostic {
  const byPath = new Map(files.map((file) => [file[side]?.path, file]));
  const lines = new Map<ChangedFile, string[]>();
  return (diagnostic) => {
    const file = byPath.get(diagnostic.file);
    if (!file) return { diagnostic, file: diagnostic.file, line: diagnostic.line, isElsewhere: true };
    if (diagnostic.line === 0) return { diagnostic, file: file.path, line: 0 };
    const index = file.hunks.findIndex((hunk) =>
      holds(side === "before" ? hunk.removed : hunk.added, diagnostic.line),
    );
    if (index < 0) {
      return {
        diagnostic,
        file: file.path,
        line: side === "before" ? headLineOf(file, diagnostic.line) : diagnostic.line,
      };
    }
    if (!lines.has(file)) lines.set(file, file[side]?.text.split("\n") ?? []);
    return {
      diagnostic,
      file: file.path,
      edit: { index, code: squeeze(lines.get(file)?.[diagnostic.line - 1] ?? "") },
    };
  };
}

function holds({ start, count }: LineRange, line: number): boolean {
  return line >= start && line < start + count;
}

/** Whether two lines share three quarters of their words. */
function areAlike(old: MappedDiagnostic, current: MappedDiagnostic): boolean {
  const wordsOf = ({ edit }: MappedDiagnostic): Set<string> => new Set(edit?.code.match(/[\p{L}\d_]+/gu));
  const [before, after] = [wordsOf(old), wordsOf(current)];
  const shared = [...before].filter((word) => after.has(word)).length;
  return 2 * shared >= 0.75 * (before.size + after.size);
}
