// Edits for instrumenting a file, which keep its line numbers.
import type { SgNode } from "@ast-grep/napi";

/** Text to put round a range. Ranges nest or do not overlap. */
export interface TextWrap {
  start: number;
  end: number;
  before: string;
  after: string;
}

export function wrapOf(node: SgNode, before: string, after: string): TextWrap {
  const { start, end } = node.range();
  return { start: start.index, end: end.index, before, after };
}

/** Of two wraps with one range, the earlier goes outside. */
export function applyWraps(text: string, wraps: readonly TextWrap[]): string {
  const insertions = wraps
    .toSorted((a, b) => a.start - b.start || b.end - a.end)
    .flatMap((wrap, index) => [
      { at: wrap.start, order: index + 1, text: wrap.before },
      { at: wrap.end, order: wrap.start === wrap.end ? index + 1 : -index, text: wrap.after },
    ])
    .sort((a, b) => a.at - b.at || a.order - b.order);
  const pieces = insertions.map(
    ({ at, text: added }, index) => text.slice(insertions[index - 1]?.at ?? 0, at) + added,
  );
  return pieces.join("") + text.slice(insertions.at(-1)?.at ?? 0);
}
