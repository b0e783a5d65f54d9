// Finds lines in the patch that GitHub shows for a file.
import type { Finding } from "../../core/finding.ts";

const HUNK_HEADER = /^@@ -\d+(?:,\d+)? \+(\d+)/;
/** Where an excerpt's line stops being the file's own text. */
const ALTERED = /\[masked\]|…$/;

export interface ShownLine {
  text: string;
  isAdded: boolean;
}

/** The head's lines that a patch shows, by number. GitHub takes a comment on these and no others. */
export function shownLines(patch: string): Map<number, ShownLine> {
  const shown = new Map<number, ShownLine>();
  let line = 0;
  for (const text of patch.split("\n")) {
    const start = HUNK_HEADER.exec(text)?.[1];
    if (start) line = Number(start);
    else if (/^[ +]/.test(text))
      shown.set(line++, { text: text.slice(1).replace(/^\uFEFF|\r$/g, ""), isAdded: text.startsWith("+") });
  }
  return shown;
}

/**
 * Where a finding's line is in a head that is not the judged tree. CI judges the merge of a pull request with its
 * base, whose own edits shift the lines. The finding's excerpt says where, with no need of a checkout.
 */
export function relocateLine(
  { line, excerpt }: Finding,
  shown: ReadonlyMap<number, ShownLine>,
): number | undefined {
  const own = excerpt?.lines[line - excerpt.start];
  if (!excerpt || own === undefined) return undefined;
  const fitAt = (at: number): { at: number; same: number; other: number } => {
    const answers = excerpt.lines.flatMap((quoted, index) => {
      const text = shown.get(at + excerpt.start + index - line)?.text;
      return text === undefined ? [] : [isQuoteOf(quoted, text)];
    });
    const same = answers.filter(Boolean).length;
    return { at, same, other: answers.length - same };
  };
  const [best] = [...shown]
    .filter(([, { text }]) => isQuoteOf(own, text))
    .map(([at]) => fitAt(at))
    // A line such as "}" stands in many places. One neighbour may differ, which the base may have edited.
    .filter(({ same, other }) => other === 0 || (other === 1 && same > 2))
    .sort((a, b) => a.other - b.other || b.same - a.same || Math.abs(a.at - line) - Math.abs(b.at - line));
  return best?.at;
}

export function isQuoteOf(quoted: string, text: string): boolean {
  const cut = quoted.search(ALTERED);
  return cut < 0 ? quoted === text : text.startsWith(quoted.slice(0, cut));
}
