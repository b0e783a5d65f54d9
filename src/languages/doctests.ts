// The examples in documentation comments that run as tests: Python's doctests and Rust's.
import type { SgNode } from "@ast-grep/napi";
import { type LineRange, linesAt } from "../core/change.ts";
import { subtract } from "../core/lists.ts";
import { squeeze } from "../core/text.ts";
import { endLineOf, findKinds, kindOf, lineOf, nameOf, partsOf } from "./nodes.ts";
import type { ParsedFile } from "./parse.ts";

/** The documentation of one item. Where the item has none, the empty range marks its place. */
export interface DocComment extends LineRange {
  /** The item's name after those around it, such as "Cart.total". Empty for the file's own. */
  item: string;
  text: string;
}

const PYTHON_EXAMPLE = /^[ \t]*>>>.*(\n(?![ \t]*(>>>|"{3}|'{3}|$)).*)*/gm;
const RUST_EXAMPLE = /```[\s\S]*?```/g;
const PYTHON_ITEMS = ["function_definition", "class_definition"];
const RUST_ITEMS = [
  ...["function", "function_signature", "struct", "enum", "trait", "type", "const", "mod"].map(
    (kind) => `${kind}_item`,
  ),
  "macro_definition",
];

/** The examples in a text of Python's or of prose, or in one of a Rust file. */
export function examplesIn(text: string, isRust = false): string[] {
  return (text.match(isRust ? RUST_EXAMPLE : PYTHON_EXAMPLE) ?? []).map(squeeze);
}

/** The documentation comments that hold examples. */
export function doctestsIn(parsed: ParsedFile): DocComment[] {
  const isRust = parsed.language.id === "rust";
  if (!parsed.text.includes(isRust ? "```" : ">>>")) return [];
  return docCommentsIn(parsed).filter(({ text }) => examplesIn(text, isRust).length > 0);
}

/**
 * The text of `code`, with the documentation from `other` of each item that has an example there which it
 * lacks.
 */
export function withDoctestsOf(code: ParsedFile, other: ParsedFile): string {
  const isRust = code.language.id === "rust";
  const offered = doctestsIn(other);
  const lines = code.text.split("\n");
  const own = offered.length > 0 ? docCommentsIn(code) : [];
  for (const { item, text, start, count } of own.toSorted((a, b) => b.start - a.start)) {
    const [twin, namesake] = offered.filter((comment) => comment.item === item);
    if (!twin || namesake || own.filter((comment) => comment.item === item).length > 1) continue;
    if (subtract(examplesIn(twin.text, isRust), examplesIn(text, isRust), String).length > 0)
      lines.splice(start - 1, count, twin.text);
  }
  return lines.join("\n");
}

function docCommentsIn({ root, text, language }: ParsedFile): DocComment[] {
  const lines = text.split("\n");
  const comment = (item: string, range: LineRange | undefined): DocComment[] =>
    range ? [{ item, ...range, text: linesAt(lines, range).join("\n") }] : [];
  if (language.id === "python") {
    return [root, ...findKinds(root, PYTHON_ITEMS)].flatMap((node) =>
      comment(pathOf(node, PYTHON_ITEMS), docstringOf(node)),
    );
  }
  if (language.id !== "rust") return [];
  const items = findKinds(root, RUST_ITEMS).flatMap((node) =>
    comment(pathOf(node, [...RUST_ITEMS, "impl_item"]), outerCommentOf(node, lines)),
  );
  return [...comment("", spanOf(lines, /^\/\/!/, 1)), ...items];
}

function pathOf(node: SgNode, kinds: readonly string[]): string {
  return [...node.ancestors().reverse(), node]
    .filter((scope) => kinds.includes(kindOf(scope)))
    .map((scope) => (kindOf(scope) === "impl_item" ? scope.field("type")?.text() : nameOf(scope)))
    .join(".");
}

function docstringOf(definition: SgNode): LineRange | undefined {
  const body = definition.field("body");
  const [first] = partsOf(body ?? definition);
  if (!first || (body && lineOf(first) === lineOf(definition))) return undefined;
  const isDocstring = kindOf(first) === "expression_statement" && kindOf(first.child(0)) === "string";
  return { start: lineOf(first), count: isDocstring ? endLineOf(first) - lineOf(first) + 1 : 0 };
}

function outerCommentOf(item: SgNode, lines: readonly string[]): LineRange {
  let start = lineOf(item);
  while (/^\s*(\/\/\/|#\[)/.test(lines[start - 2] ?? "")) start--;
  return spanOf(lines.slice(start - 1, lineOf(item) - 1), /^\s*\/\/\//, start);
}

/** From the first of `lines` that matches to the last. They start at line `start`. */
function spanOf(lines: readonly string[], pattern: RegExp, start: number): LineRange {
  const first = lines.findIndex((line) => pattern.test(line));
  const last = lines.findLastIndex((line) => pattern.test(line));
  return first === -1 ? { start, count: 0 } : { start: start + first, count: last - first + 1 };
}
