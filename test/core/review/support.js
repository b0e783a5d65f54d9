import { diffArrays } from "diff";
import { normaliseClaim } from "../../../src/core/review/claim.ts";
import { linesOf } from "../../../src/core/text.ts";

export const rawClaim = (fields = {}) => ({
  file: "src/fee.js",
  line: 2,
  quote: "if (days > 30) return 10;",
  severity: "P1",
  issue: "The thirtieth day is not charged.",
  reachability: "live",
  dimension: "correctness",
  ...fields,
});

export const claim = (fields = {}) => ({ ...normaliseClaim(rawClaim(), "quick").claim, ...fields });

/** A ChangedFile from its two texts; undefined stands for no file. */
export function changedFile(path, before, after) {
  const hunks = [];
  const next = { removed: 1, added: 1 };
  let open;
  for (const part of diffArrays(linesOf(before ?? ""), linesOf(after ?? ""))) {
    if (!part.added && !part.removed) {
      next.removed += part.count;
      next.added += part.count;
      open = undefined;
      continue;
    }
    if (!open) {
      open = { removed: { start: next.removed, count: 0 }, added: { start: next.added, count: 0 } };
      hunks.push(open);
    }
    const side = part.added ? "added" : "removed";
    open[side].count += part.count;
    next[side] += part.count;
  }
  const version = (text) => (text === undefined ? undefined : { path, blob: "", kind: "text", text });
  const status = before === undefined ? "added" : after === undefined ? "deleted" : "modified";
  return { path, status, before: version(before), after: version(after), hunks };
}

export const numbered = (amount, line) => Array.from({ length: amount }, (_, n) => `${line(n)}\n`).join("");
