// Edits for instrumenting a file, which keep its line numbers.
import type { SgNode } from "@ast-grep/napi";
import { kindOf } from "../nodes.ts";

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

/**
 * Switches type checks off. The pragma only counts as a line comment at the top, so the line that it takes is won
 * back at the first line break that can go.
 */
export function withoutTypeChecks(text: string, root: SgNode): string {
  const nodes = root.children().filter((node) => kindOf(node) !== "hash_bang_line");
  const top = nodes[0]?.range().start.index ?? 0;
  const head = `${text.slice(0, top)}// @ts-nocheck`;
  if (text.startsWith("//", top)) return `${head} ${text.slice(top)}`;
  for (const node of nodes.filter((each) => !each.text().startsWith("//"))) {
    const end = node.range().end.index;
    const lineBreak = /^[ \t]*\r?\n/.exec(text.slice(end, end + 80));
    const joint = kindOf(node) === "comment" ? " " : ";";
    if (lineBreak) return `${head}\n${text.slice(top, end)}${joint}${text.slice(end + lineBreak[0].length)}`;
  }
  return `${head}\n${text.slice(top)}`;
}
