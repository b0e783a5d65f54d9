// Text that is written for people. Nobody wants a test for its wording.
import type { SgNode } from "@ast-grep/napi";
import { wordSet } from "../../core/patterns.ts";
import { kindOf } from "../nodes.ts";
import { assignmentOf, binaryOf, callOf, hasKind } from "./expressions.ts";

const PASSES_TEXT_ON = wordSet(
  "parenthesized_expression ternary_expression template_substitution template_string",
);
const TAKES_LABEL =
  /^(_|t|gettext|Symbol|expect|context|Wrap)$|error|fail|warn|message|assert|check|require|valid|name|label/i;
const HOLDS_LABEL =
  /message|msg|desc|label|title|help|hint|usage|reason|warn|error|summary|version|(\b|display)name$/i;

export function takesLabel(functionName: string): boolean {
  return TAKES_LABEL.test(functionName);
}

/** Whether a piece of text is part of some that has words and spaces, or that goes by the name of a message. */
export function isMessage(text: SgNode): boolean {
  const holder = text.parent();
  if (holder && (hasKind(holder, PASSES_TEXT_ON) || binaryOf(holder)?.operator.text() === "+"))
    return isMessage(holder);
  const name = holder?.field("key") ?? holder?.field("name") ?? assignmentOf(holder ?? undefined)?.left;
  return (
    hasProse(text) || HOLDS_LABEL.test(name?.text() ?? "") || takesLabel(callOf(holder?.parent())?.name ?? "")
  );
}

function hasProse(node: SgNode): boolean {
  const parts = node.namedChildren();
  const isLiteral = /string/.test(kindOf(node)) && !parts.some((part) => /string/.test(kindOf(part)));
  if (isLiteral) return node.text().includes(" ") && /\p{L}{2}|[,;:] /u.test(node.text());
  return !callOf(node) && parts.some(hasProse);
}
