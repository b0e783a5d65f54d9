import type { SgNode } from "@ast-grep/napi";
import type { Mutant } from "../../core/mutation/mutant.ts";
import { wordSet } from "../../core/patterns.ts";
import { isSameNode, kindOf, startOf } from "../nodes.ts";
import { type FileToMutate, type NodeEdit, withPart } from "./edit.ts";
import { assignmentOf, hasKind } from "./expressions.ts";

const LINKS = wordSet("member_expression subscript_expression call_expression non_null_expression");

/**
 * Grows an edit within `a?.b.c()` to the whole chain. Switched alone, a link would no longer skip the rest
 * of the chain, and a method would lose its `this`.
 */
export function widenToChain(edit: NodeEdit): NodeEdit {
  const { node, replacement } = edit;
  const parent = node.parent();
  const isLink =
    hasKind(node, LINKS) &&
    hasKind(parent, LINKS) &&
    isSameNode(parent?.child(0), node) &&
    node.text().includes("?.");
  const isDeleted = hasKind(node, LINKS) && node.prev()?.text() === "delete";
  if (!parent || !(isLink || isDeleted)) return edit;
  return widenToChain({ ...edit, node: parent, replacement: withPart(parent, node, replacement) });
}

export function siteOf({ node, isStatement }: NodeEdit, { language }: FileToMutate): Mutant["site"] {
  if (isStatement) return "statement";
  if (language.id === "shell" || node.kind() === "keyword_argument") return "other";
  if (!assignmentOf(node) || ["javascript", "typescript"].includes(language.id)) return "expression";
  return "other";
}

/** Python's statement is the same text as the assignment in it, and only the statement can be switched. */
export function asStatement(edit: NodeEdit): NodeEdit {
  const isStatement = /^(augmented_assignment|assignment_statement)$/.test(kindOf(edit.node));
  return isStatement ? { ...edit, isStatement } : edit;
}

/** Where semicolons are optional, a statement that gains an opening bracket joins the one before it. */
export function joinsLineAbove({ node, replacement }: NodeEdit): boolean {
  const opens = (outer: SgNode): boolean =>
    outer.kind() === "expression_statement" && startOf(outer) === startOf(node);
  return replacement.startsWith("(") && !node.text().startsWith("(") && node.ancestors().some(opens);
}
