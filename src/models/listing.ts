import { type ChangedFile, linesIn } from "../core/change.ts";
import { clip, linesOf } from "../core/text.ts";
import { importLines, linesAround } from "./outline.ts";

/** The most that one task is asked to review. */
export const BATCH_LIMITS = { changedLines: 500, characters: 80_000 };

const SMALL_FILE_LINES = 300;
const LONGEST_CONTEXT_LINE = 1000;
const SHORTEST_TO_HALVE = 2000;
/** Each half gains a row that marks the cut, and must still be shorter than the whole. */
const FEWEST_ROWS_TO_HALVE = 4;

/** A changed file, or a part of a huge one, as a reviewer reads it. */
export interface CodeListing {
  path: string;
  changedLines: number;
  text: string;
}

/** A line that was added or removed. `line` is the head's: a removed line stands just before it. */
interface ChangedLine {
  sign: "+" | "-";
  line: number;
  text: string;
}

/** Every edit of the file is in one of the listings, uncut. */
export function listingsOf(file: ChangedFile): CodeListing[] {
  const lines = linesOf(file.after?.text ?? "");
  const edits = editsOf(file, lines);
  const added = new Set(edits.filter((edit) => edit.sign === "+").map((edit) => edit.line));
  const parts = split(edits);
  return parts.map((part, index) => {
    const heading = describe(file) + (parts.length > 1 ? `, part ${index + 1} of ${parts.length}` : "");
    const shown = linesToShow(lines, new Set(part.map((edit) => edit.line)));
    const rows = part.length > 0 ? render(lines, shown, part, added) : ["(no line changed)"];
    return { path: file.path, changedLines: part.length, text: [heading, ...rows].join("\n") };
  });
}

/** Two overlapping halves, less one that holds no edit. None if the listing is too short for that to help. */
export function halvesOf({ path, text }: CodeListing): CodeListing[] {
  const [heading = "", ...rows] = text.split("\n");
  if (text.length < SHORTEST_TO_HALVE || rows.length < FEWEST_ROWS_TO_HALVE) return [];
  const middle = Math.ceil(rows.length / 2);
  const overlap = Math.floor(rows.length / 10);
  const editsIn = (part: string[]): number => part.filter((row) => /^[+-]/.test(row)).length;
  return [
    { own: rows.slice(0, middle), shown: [...rows.slice(0, middle + overlap), "  (later lines not shown)"] },
    { own: rows.slice(middle), shown: ["  (earlier lines not shown)", ...rows.slice(middle - overlap)] },
  ]
    .filter(({ own }) => editsIn(own) > 0)
    .map(({ shown }) => ({ path, changedLines: editsIn(shown), text: [heading, ...shown].join("\n") }));
}

/** The code around one line of a file, with no edits marked. */
export function listingAround(path: string, text: string, line: number): string {
  const lines = linesOf(text);
  const rows = render(lines, linesToShow(lines, new Set([line])), [], new Set());
  return [headingOf(path), ...rows].join("\n");
}

/** Reviewers sometimes copy a listing's margin, or a diff's signs, along with the code. */
export function withoutGutter(quote: string): string {
  return quote.replace(/^[ \t]*(?:[+-]?[ \t]*\d*[ \t]*\||[+-])/gm, "");
}

/** A listing's added and removed lines. */
export function withoutContext(listing: string): string {
  return listing.replace(/^(?: |File ").*\n?/gm, "");
}

export function headingOf(path: string): string {
  return `File ${JSON.stringify(path)}`;
}

function describe({ path, status, before }: ChangedFile): string {
  const origin = status === "renamed" ? ` from ${JSON.stringify(before?.path)}` : "";
  return `${headingOf(path)} (${status}${origin})`;
}

function editsOf(file: ChangedFile, lines: readonly string[]): ChangedLine[] {
  const baseLines = linesOf(file.before?.text ?? "");
  return file.hunks.flatMap(({ removed, added }) => [
    ...linesIn(removed).map(
      (line): ChangedLine => ({ sign: "-", line: added.start, text: baseLines[line - 1] ?? "" }),
    ),
    ...linesIn(added).map((line): ChangedLine => ({ sign: "+", line, text: lines[line - 1] ?? "" })),
  ]);
}

/** Each separate place brings context with it, which is charged here at a flat rate. */
function split(edits: readonly ChangedLine[]): ChangedLine[][] {
  const contextCharacters = 1500;
  const parts: ChangedLine[][] = [];
  let part: ChangedLine[] = [];
  let characters = 0;
  for (const edit of edits) {
    const isNewPlace = edit.line > (part.at(-1)?.line ?? 0) + 10;
    const cost = edit.text.length + (isNewPlace ? contextCharacters : 0);
    const isFull = part.length >= BATCH_LIMITS.changedLines || characters + cost > BATCH_LIMITS.characters;
    if (isFull && part.length > 0) {
      parts.push(part);
      part = [];
      characters = 0;
    }
    part.push(edit);
    characters += cost;
  }
  return [...parts, part];
}

function linesToShow(lines: readonly string[], places: ReadonlySet<number>): Set<number> {
  if (lines.length <= SMALL_FILE_LINES) return new Set(linesIn({ start: 1, count: lines.length }));
  return new Set([...importLines(lines), ...[...places].flatMap((line) => linesAround(lines, line))]);
}

function render(
  lines: readonly string[],
  shown: ReadonlySet<number>,
  edits: readonly ChangedLine[],
  added: ReadonlySet<number>,
): string[] {
  const width = String(lines.length).length;
  const row = (sign: string, number: number | "", text: string): string =>
    `${sign} ${String(number).padStart(width)} | ${text}`;
  const places = new Set([...shown, ...edits.map((edit) => edit.line)]);
  const rows: string[] = [];
  let previous = 0;
  const markGap = (next: number): void => {
    if (next > previous + 1) rows.push(`  (lines ${previous + 1} to ${next - 1} not shown)`);
  };
  for (const line of [...places].sort((a, b) => a - b)) {
    markGap(line);
    const here = edits.filter((edit) => edit.line === line);
    rows.push(...here.map(({ sign, text }) => row(sign, sign === "+" ? line : "", text)));
    const text = lines[line - 1];
    if (text !== undefined && !here.some((edit) => edit.sign === "+")) {
      rows.push(row(added.has(line) ? "+" : " ", line, clip(text, LONGEST_CONTEXT_LINE)));
    }
    previous = line;
  }
  markGap(lines.length + 1);
  return rows;
}
