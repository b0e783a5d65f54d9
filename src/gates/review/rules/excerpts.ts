// Cuts a listing down to the rows that matter. A model with tools can read the rest.
import type { CodeListing } from "../../../models/listing.ts";

const GAP = "  (lines not shown)";
const ROW = /^[-+ ] +(\d*) \| (.*)$/s;
const CLOSES_BLOCK = /^\s*([)\]}]|\{\s*$)/;

/** How many rows to keep on each side. */
interface Reach {
  /** Of every edit. When absent, an edit is a row like any other. */
  edits?: number;
  /** Of one line of the head. */
  around?: { line: number; rows: number };
}

/** Keeps the rows within reach, and the first line of each block that holds them. */
export function excerptOf(listing: CodeListing, { edits, around }: Reach): CodeListing {
  const [heading = "", ...rows] = listing.text.split("\n");
  const kept = new Set<number>();
  let depth = 0;
  for (const [index, row] of [...rows.entries()].reverse()) {
    const [, number, code] = ROW.exec(row) ?? [];
    if (code === undefined) continue;
    const isCentre = number === String(around?.line);
    const reach = isCentre ? around?.rows : row.startsWith(" ") ? undefined : edits;
    const indent = code.search(/\S/);
    if (reach !== undefined) {
      for (let near = index - reach; near <= index + reach; near++) kept.add(near);
      depth = Math.max(depth, indent);
    } else if (indent >= 0 && indent < depth && !CLOSES_BLOCK.test(code)) {
      kept.add(index);
      depth = indent;
    }
  }
  if (kept.size === 0) return { ...listing, text: heading };
  const shown = rows.map((row, index) => (kept.has(index) && ROW.test(row) ? row : GAP));
  const text = [heading, ...shown.filter((row, index) => row !== GAP || shown[index - 1] !== GAP)].join("\n");
  return { ...listing, text };
}

export function showsLine({ text }: CodeListing, line: number): boolean {
  return new RegExp(`^[+ ] +${line} \\| `, "m").test(text);
}
