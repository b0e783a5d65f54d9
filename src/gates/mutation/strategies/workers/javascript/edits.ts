import type { SgNode } from "@ast-grep/napi";
import { findKinds, kindOf } from "../../../../../languages/nodes.ts";
import { TURN } from "./prelude.ts";

/** Text to put round a range. Ranges nest or do not overlap. */
export interface TextWrap {
  start: number;
  end: number;
  before: string;
  after: string;
}

const LOOPS = ["for_statement", "for_in_statement", "while_statement", "do_statement"];
const NEEDS_SEMICOLON =
  /^(expression|return|throw|break|continue|do|debugger)_statement$|^(lexical|variable|type_alias)_declaration$|field_definition$/;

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
      { at: wrap.end, order: -index, text: wrap.after },
    ])
    .sort((a, b) => a.at - b.at || a.order - b.order);
  const pieces = insertions.map(
    ({ at, text: added }, index) => text.slice(insertions[index - 1]?.at ?? 0, at) + added,
  );
  return pieces.join("") + text.slice(insertions.at(-1)?.at ?? 0);
}

export function loopCounters(root: SgNode): TextWrap[] {
  return findKinds(root, LOOPS)
    .flatMap((loop) => loop.field("body") ?? [])
    .map((body) => wrapOf(body, `{${TURN}();`, "}"));
}

/** The same code on one line, with no comments. Line breaks stay only in JSX text and tagged templates. */
export function oneLine(node: SgNode): string {
  const kind = kindOf(node);
  if (kind === "comment") return "";
  if (kind === "template_string" && kindOf(node.parent()) !== "call_expression") {
    return node.children().map(templatePart).join("");
  }
  if (node.isLeaf() || /^(string|regex|template_string|jsx_element)$/.test(kind)) return node.text();
  const text = node.children().map(oneLine).join(" ");
  const isOpen = NEEDS_SEMICOLON.test(kind) && !text.trimEnd().endsWith(";") && node.next()?.text() !== ";";
  return isOpen ? `${text};` : text;
}

function templatePart(part: SgNode): string {
  if (kindOf(part) === "template_substitution") return oneLine(part);
  return part
    .text()
    .replace(/^\\\r?\n$/, "")
    .replace(/\r?\n/g, "\\n");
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
