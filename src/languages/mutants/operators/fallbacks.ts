import type { SgNode } from "@ast-grep/napi";
import { type FileToMutate, type NodeEdit, quoted, withPart } from "../edit.ts";
import { binaryOf, logicalOperatorOf } from "../expressions.ts";
import { isBooleanExpression, isPartOfCondition } from "../truth.ts";

/** `a || b` as a choice between values, and `a && b` as a short `if`. */
export function fallbacks(node: SgNode, source: FileToMutate): NodeEdit[] {
  const binary = binaryOf(node);
  const connective = logicalOperatorOf(node);
  if (!binary || !(connective || binary.operator.text() === "??")) return [];
  const { left, operator, right } = binary;
  const isChoice =
    source.syntax.nothing !== undefined &&
    !isBooleanExpression(node, source) &&
    !isPartOfCondition(node, source);
  const isFallback = (operator.text() === "??" && source.syntax.nothing) || (isChoice && connective === "or");
  if (isFallback) {
    if (/^(undefined|null|None|nil|false)$/.test(right.text())) return [];
    const missingTest = `No test depends on the fallback ${quoted(right)}, for when ${quoted(left)} has no value.`;
    return [{ operator: "drop-fallback", node, focus: right, replacement: left.text(), missingTest }];
  }
  if (!connective || !(isChoice || source.syntax.misgroups) || source.syntax.binds?.test(node.text()))
    return [];
  const swapped = { "&&": "||", "||": "&&", and: "or", or: "and" }[operator.text()] ?? "";
  const replacement = withPart(node, operator, swapped);
  return [
    {
      operator: "swap-logical",
      node,
      focus: operator,
      replacement: binaryOf(node.parent()) && isChoice ? `(${replacement})` : replacement,
      missingTest: `No test has just one side of ${quoted(node)} true.`,
    },
  ];
}
