// Whether an expression is a truth value, or only picks one of its operands.
import type { SgNode } from "@ast-grep/napi";
import { wordSet } from "../../core/patterns.ts";
import { isSameNode } from "../nodes.ts";
import type { FileToMutate } from "./edit.ts";
import {
  binaryOf,
  conditionOf,
  hasKind,
  logicalOperatorOf,
  parentOutsideBrackets,
  unbracketed,
} from "./expressions.ts";

const NEGATIONS = wordSet("unary_expression not_operator unary unary_op_expression prefix_expression");
const COMPARISON = /^([!=]==?|[<>]=?|is|is not|in|not in|instanceof)$/;

export function isNegation(node: SgNode | undefined): boolean {
  return hasKind(node, NEGATIONS) && /^(!|not)$/.test(node?.child(0)?.text() ?? "");
}

export function isBooleanExpression(node: SgNode, source: FileToMutate): boolean {
  const binary = binaryOf(node);
  // Rust's `!` also inverts bits.
  if (!binary) return isNegation(node) && source.language.id !== "rust";
  if (!logicalOperatorOf(node)) return COMPARISON.test(binary.operator.text());
  const isAlways = source.syntax.nothing === undefined || source.language.id === "php";
  return isAlways || isBooleanExpression(unbracketed(binary.right), source);
}

export function isPartOfCondition(node: SgNode, source: FileToMutate): boolean {
  const holder = parentOutsideBrackets(node);
  if (!holder) return false;
  if (isSameNode(conditionOf(holder), node) || isNegation(holder) || holder.kind() === "let_chain")
    return true;
  return (
    logicalOperatorOf(holder) !== undefined &&
    (isBooleanExpression(holder, source) || isPartOfCondition(holder, source))
  );
}
