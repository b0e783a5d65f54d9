import type { SgNode } from "@ast-grep/napi";
import { findKinds, kindOf } from "../../../../../languages/nodes.ts";
import { type TextWrap, wrapOf } from "../../../../../languages/wraps.ts";
import { TURN } from "./prelude.ts";

const LOOPS = ["for_statement", "for_in_statement", "while_statement", "do_statement"];
const NEEDS_SEMICOLON =
  /^(expression|return|throw|break|continue|do|debugger)_statement$|^(lexical|variable|type_alias)_declaration$|field_definition$/;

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
