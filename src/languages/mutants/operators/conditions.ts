import type { SgNode } from "@ast-grep/napi";
import { isSameNode, kindOf } from "../../nodes.ts";
import { type FileToMutate, type NodeEdit, quoted, withPart } from "../edit.ts";
import { isRedundantGuard } from "../equivalent.ts";
import {
  binaryOf,
  conditionOf,
  consequenceOf,
  hasKind,
  LOOPS,
  logicalOperatorOf,
  parentOutsideBrackets,
  unbracketed,
} from "../expressions.ts";
import { isBooleanExpression, isNegation, isPartOfCondition } from "../truth.ts";

const CONSTANT = /^(true|false|\d+)$/i;
const LEAVES = /^[{\s]*(then\s+)?(return|throw|raise|continue|break|next|goto|exit)\b/;

/** Makes the condition of a branch always true and always false. A loop's is negated: forced, it would only hang. */
export function conditions(node: SgNode, source: FileToMutate): NodeEdit[] {
  const condition = conditionOf(node);
  if (!condition || CONSTANT.test(condition.text()) || condition.kind() === "declaration") return [];
  if (source.syntax.binds?.test(condition.text())) return [];
  if (hasKind(node, LOOPS)) return [negated(condition, source), ...operands(condition, source)];
  const isGuard = LEAVES.test(consequenceOf(node)?.text() ?? "");
  const letsPass = /^(unless|guard)/.test(kindOf(node));
  return [
    ...wholeValues(condition, source)
      .filter((value) => !(value && isRedundantGuard(node)))
      .map((value): NodeEdit => {
        const edit = forced(condition, value, source);
        if (value !== letsPass) return edit;
        const skippedBranch = consequenceOf(node) ?? undefined;
        return { ...edit, skippedBranch, operator: isGuard ? "drop-guard" : edit.operator };
      }),
    ...operands(condition, source),
  ];
}

/** The same for a truth value that is stored, passed on or returned. */
export function truthValues(node: SgNode, source: FileToMutate): NodeEdit[] {
  if (!isBooleanExpression(node, source) || isPartOfCondition(node, source)) return [];
  if (source.syntax.binds?.test(node.text())) return [];
  if (source.syntax.misgroups) return [];
  return [
    ...wholeValues(node, source).map((value) => forced(node, value, source)),
    ...operands(node, source),
  ];
}

/** The `user` of `user && user.name`, which is a condition though the whole is none. */
export function guards(node: SgNode, source: FileToMutate): NodeEdit[] {
  const left = logicalOperatorOf(node) === "and" ? binaryOf(node)?.left : undefined;
  if (!left || isBooleanExpression(node, source) || isPartOfCondition(node, source)) return [];
  return isBooleanExpression(unbracketed(left), source) ? [] : [forced(left, true, source)];
}

/** Where the tree cannot be trusted to hold a whole comparison, only its sign is changed. */
export function equalities(node: SgNode, source: FileToMutate): NodeEdit[] {
  const operator = binaryOf(node)?.operator;
  if (!source.syntax.misgroups || !operator || !/^[!=]=$/.test(operator.text())) return [];
  if (isSameNode(conditionOf(parentOutsideBrackets(node)), node) || source.syntax.binds?.test(node.text()))
    return [];
  const replacement = withPart(node, operator, operator.text() === "==" ? "!=" : "==");
  return [
    { operator: "negate-condition", node, replacement, missingTest: `No test depends on ${quoted(node)}.` },
  ];
}

/** A test that notices `a && b` without `a` would notice it always true as well, so that is not tried. */
function wholeValues(condition: SgNode, { syntax }: FileToMutate): boolean[] {
  const connective = syntax.misgroups ? undefined : logicalOperatorOf(condition);
  return connective ? [connective === "or"] : [false, true];
}

/** Takes each operand of `&&` and `||` out of the decision. */
function operands(node: SgNode, source: FileToMutate): NodeEdit[] {
  const negatedPart = isNegation(node) ? node.children().at(-1) : undefined;
  if (negatedPart) return operands(unbracketed(negatedPart), source);
  const binary = binaryOf(node);
  const connective = logicalOperatorOf(node);
  if (!binary || !connective || source.syntax.misgroups) return [];
  return [binary.left, binary.right].map(unbracketed).flatMap((operand) => {
    const isChain = logicalOperatorOf(operand) === connective || CONSTANT.test(operand.text());
    return [
      ...(isChain ? [] : [forced(operand, connective === "and", source)]),
      ...operands(operand, source),
    ];
  });
}

function forced(node: SgNode, value: boolean, { syntax }: FileToMutate): NodeEdit {
  const word = value ? syntax.true : syntax.false;
  const kept = logicalOperatorOf(node) ? `(${node.text()})` : node.text();
  return {
    operator: "force-condition",
    node,
    replacement: syntax.rejectsUnused ? `(${word} ${value ? "||" : "&&"} ${kept})` : word,
    missingTest: `No test checks a case where it matters that ${quoted(node)} is ${!value}.`,
  };
}

function negated(node: SgNode, { syntax }: FileToMutate): NodeEdit {
  return {
    operator: "negate-condition",
    node,
    replacement: `${syntax.not}(${node.text()})`,
    missingTest: `No test checks what the loop on ${quoted(node)} does.`,
  };
}
