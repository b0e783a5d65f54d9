import type { SgNode } from "@ast-grep/napi";
import { kindOf } from "../nodes.ts";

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
