// Whether an expression is a truth value, or only picks one of its operands.
import type { SgNode } from "@ast-grep/napi";
import { wordSet } from "../../core/patterns.ts";
import { same } from "../nodes.ts";
import type { Source } from "./edit.ts";
import { binaryOf, conditionOf, connectiveOf, holderOf, is, unbracketed } from "./shapes.ts";

const NEGATIONS = wordSet("unary_expression not_operator unary unary_op_expression prefix_expression");
const COMPARISON = /^([!=]==?|[<>]=?|is|is not|in|not in|instanceof)$/;

export function isNegation(node: SgNode | undefined): boolean {
  return is(node, NEGATIONS) && /^(!|not)$/.test(node?.child(0)?.text() ?? "");
}

export function isTruthValue(node: SgNode, source: Source): boolean {
  const binary = binaryOf(node);
  // Rust's `!` also inverts bits.
  if (!binary) return isNegation(node) && source.language.id !== "rust";
  if (!connectiveOf(node)) return COMPARISON.test(binary.operator.text());
  const isAlways = source.syntax.nothing === undefined || source.language.id === "php";
  return isAlways || isTruthValue(unbracketed(binary.right), source);
}

export function isPartOfCondition(node: SgNode, source: Source): boolean {
  const holder = holderOf(node);
  if (!holder) return false;
  if (same(conditionOf(holder), node) || isNegation(holder) || holder.kind() === "let_chain") return true;
  return (
    connectiveOf(holder) !== undefined && (isTruthValue(holder, source) || isPartOfCondition(holder, source))
  );
}
