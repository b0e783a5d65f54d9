import type { SgNode } from "@ast-grep/napi";
import { wordSet } from "../../../core/patterns.ts";
import { type FileToMutate, isTooLong, type NodeEdit, quoted, withPart } from "../edit.ts";
import { isEquivalentArithmetic, isEquivalentBoundary } from "../equivalent.ts";
import { assignmentOf, type BinaryExpression, binaryOf, hasKind } from "../expressions.ts";
import { holdsText, isPointer } from "../variables.ts";

const BOUNDARIES: Record<string, string> = { "<": "<=", "<=": "<", ">": ">=", ">=": ">" };
const SWAPS: Record<string, string> = {
  "+": "-",
  "-": "+",
  "*": "/",
  "/": "*",
  "%": "/",
  "+=": "-=",
  "-=": "+=",
  "*=": "/=",
  "/=": "*=",
};
const COLLECTIONS = wordSet("list tuple array array_literal list_comprehension");

export function boundaries(node: SgNode): NodeEdit[] {
  const binary = binaryOf(node);
  const shifted = BOUNDARIES[binary?.operator.text() ?? ""];
  if (!binary || !shifted || isEquivalentBoundary(node, binary)) return [];
  return [{ ...shiftBoundary(node, binary, shifted), focus: binary.operator }];
}

export function shiftBoundary(
  node: SgNode,
  { left, operator, right }: BinaryExpression,
  shifted: string,
): NodeEdit {
  const missingTest = `No test checks the boundary, where ${quoted(left)} is exactly ${quoted(right)}.`;
  return { operator: "shift-boundary", node, replacement: withPart(node, operator, shifted), missingTest };
}

/** Swaps the operator of a sum, a product or an assignment such as `+=`. */
export function arithmetic(node: SgNode, source: FileToMutate): NodeEdit[] {
  const assignment = assignmentOf(node);
  const binary = assignment ?? binaryOf(node);
  if (!binary || isTooLong(node)) return [];
  const sign = binary.operator.text();
  const swapped = SWAPS[sign] ?? source.syntax.swaps?.[sign];
  if (!swapped || isEquivalentArithmetic(binary) || !isOnNumbers(binary, source)) return [];
  if (isPointer(binary.left, source) && isPointer(binary.right, source)) return [];
  const replacement = withPart(node, binary.operator, swapped);
  const changesPrecedence = /^[&|]$/.test(sign) && binaryOf(node.parent());
  return [
    {
      operator: assignment ? "swap-assignment" : "swap-arithmetic",
      node,
      focus: binary.operator,
      replacement: changesPrecedence ? `(${replacement})` : replacement,
      missingTest: `No test checks the result of ${quoted(node)} with values for which \`${swapped}\` gives another.`,
    },
  ];
}

function isOnNumbers({ left, right }: BinaryExpression, source: FileToMutate): boolean {
  return [left, right].every((side) => {
    const inner = binaryOf(side);
    return inner ? isOnNumbers(inner, source) : !hasKind(side, COLLECTIONS) && !holdsText(side, source);
  });
}
