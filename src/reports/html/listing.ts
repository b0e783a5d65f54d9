// Decides which lines the page shows, and where each finding goes among them.
import { type DiffFile, type NumberedLine, numbered } from "../../core/diff.ts";
import type { Finding } from "../../core/finding.ts";
import { groupBy } from "../../core/lists.ts";
import { blockingFirst } from "../wording.ts";

/** Past these, only the lines around findings are shown. */
export const MOST_LINES = { file: 2000, page: 10_000 };
const MARGIN = 3;

export interface ListingRow extends NumberedLine {
  findings: Finding[];
  /** The head's line that it is, or that it stood just before. */
  at: number;
}

export interface FileListing {
  path: string;
  /** Absent for a file that has findings but is not in the diff. */
  diff?: DiffFile;
  findings: Finding[];
  /** Those about the whole file, or about a line that there is no text for. */
  unplaced: Finding[];
  /** Runs of adjacent lines. */
  passages: ListingRow[][];
  /** How many lines did not fit. */
  omitted: number;
}

/** A listing for each file: first those with findings, the gravest leading, and then the rest of the diff. */
export function listingsOf(findings: readonly Finding[], diff: readonly DiffFile[]): FileListing[] {
  const findingsByPath = groupBy(blockingFirst(findings), ({ file }) => file);
  const diffByPath = new Map(diff.map((file) => [file.path, file]));
  let room = MOST_LINES.page;
  return [...new Set([...findingsByPath.keys(), ...diffByPath.keys()])].map((path) => {
    const own = findingsByPath.get(path) ?? [];
    const listing = listingOf(path, diffByPath.get(path), own, Math.min(room, MOST_LINES.file));
    room -= listing.passages.flat().length;
    return listing;
  });
}

function listingOf(path: string, diff: DiffFile | undefined, findings: Finding[], room: number): FileListing {
  const changed = (diff?.hunks ?? []).flatMap((hunk) => placed(numbered(hunk), hunk.headStart));
  const rows = [...changed, ...excerpted(findings, changed)].sort((a, b) => a.at - b.at);
  const rowByLine = new Map(rows.map((row) => [row.head, row]));
  for (const finding of findings) rowByLine.get(finding.line)?.findings.push(finding);
  const isNearFinding = (index: number): boolean =>
    rows.slice(Math.max(0, index - MARGIN), index + MARGIN + 1).some((row) => row.findings.length > 0);

  const passages: ListingRow[][] = [];
  let omitted = 0;
  for (const [index, row] of rows.entries()) {
    const passage = passages.at(-1);
    if (index >= room && !isNearFinding(index)) omitted++;
    else if (passage && passage.at(-1) === rows[index - 1] && adjoins(rows[index - 1], row))
      passage.push(row);
    else passages.push([row]);
  }
  const unplaced = findings.filter(({ line }) => !rowByLine.has(line));
  return { path, diff, findings, unplaced, passages, omitted };
}

function placed(lines: readonly NumberedLine[], start: number): ListingRow[] {
  let next = start;
  return lines.map((line) => ({ ...line, findings: [], at: line.head === undefined ? next : next++ }));
}

/** The lines around each finding that the diff does not reach. */
function excerpted(findings: readonly Finding[], changed: readonly ListingRow[]): ListingRow[] {
  const inDiff = new Set(changed.map(({ head }) => head));
  const rows = new Map<number, ListingRow>();
  for (const { line, excerpt } of findings) {
    if (!excerpt || inDiff.has(line)) continue;
    for (const [offset, text] of excerpt.lines.entries()) {
      const head = excerpt.start + offset;
      if (!inDiff.has(head)) rows.set(head, { sign: " ", text, head, at: head, findings: [] });
    }
  }
  return [...rows.values()];
}

function adjoins(previous: ListingRow | undefined, row: ListingRow): boolean {
  return previous !== undefined && row.at <= previous.at + 1;
}
