import type { SgNode } from "@ast-grep/napi";
import { wordSet } from "../../../../core/patterns.ts";
import { codeOf, statementsOf } from "../../../blocks.ts";
import { isSameNode, kindOf, lineOf, partsOf } from "../../../nodes.ts";
import { type FileToMutate, type NodeEdit, quoted } from "../../edit.ts";
import { isExempt } from "../../exempt.ts";
import { functionAround, hasKind, isFunction } from "../../expressions.ts";
import { isBooleanExpression } from "../../truth.ts";

/** A `while` is missing, since it would only hang. */
const OWNERS = wordSet(`if_statement else_clause try_statement catch_clause finally_clause for_statement
  for_in_statement`);
const LISTS = wordSet("statement_block switch_case switch_default");
/** A directive and a call of `super` have to stay where they are. */
const PINNED = /^["']use |\bsuper\s*\(/;
const DOES_NOTHING = /^(return( undefined)?|continue|break)$/;
/** What a `throw` says when no input should lead to it. */
const NEVER_THROWN = /unreachable|\bnever\b|impossible|not (yet )?implemented|abstract|subclass|should not/i;

/** Empties the body of a function, a branch, a loop or a handler. */
export function blocks(node: SgNode, source: FileToMutate): NodeEdit[] {
  const owner = node.kind() === "statement_block" ? node.parent() : undefined;
  if (!owner || !(isFunction(owner) || hasKind(owner, OWNERS))) return [];
  // To force such a condition to false is the same.
  if (owner.kind() === "if_statement" && !owner.field("alternative") && lineOf(owner) === lineOf(node))
    return [];
  const statements = statementsOf(node);
  if (statements.some((statement) => PINNED.test(statement.text()))) return [];
  const [first, more] = statements.filter((statement) => hasEffect(statement, source));
  // A lone statement on the same line has subtler breaks of its own.
  if (!first || (!more && lineOf(first) === lineOf(node) && !isWorthThrowing(first))) return [];
  const missingTest = `No test checks what the block that starts with ${quoted(codeOf(first))} does.`;
  return [{ operator: "empty-block", node, isStatement: true, replacement: "{}", missingTest }];
}

/** Drops a `throw` that has a line of its own. How the error is made is left alone. */
export function throws(node: SgNode): NodeEdit[] {
  if (!hasKind(node, LISTS) || !functionAround(node)) return [];
  return partsOf(node)
    .filter((statement) => isWorthThrowing(statement) && lineOf(statement) > lineOf(node))
    .map((statement) => ({
      operator: "drop-throw",
      node: statement,
      isStatement: true,
      replacement: "{}",
      missingTest: "No test checks that this error is thrown.",
    }));
}

/** Gives a case a label that nothing equals. */
export function cases(node: SgNode, source: FileToMutate): NodeEdit[] {
  const label = node.kind() === "switch_case" ? node.field("value") : undefined;
  if (!label || isBooleanExpression(label, source)) return [];
  const bodyOf = (arm: SgNode): SgNode[] =>
    partsOf(arm).filter((part) => !isSameNode(arm.field("value"), part));
  const arms = [node, ...node.nextAll()].filter((arm) => hasKind(arm, LISTS));
  const taken = arms.find((arm) => arm.kind() === "switch_default" || bodyOf(arm).length > 0);
  if (!taken || taken.kind() === "switch_default") return [];
  const hasDefault = node
    .parent()
    ?.children()
    .some((arm) => arm.kind() === "switch_default");
  if (!hasDefault && !bodyOf(taken).some((statement) => hasEffect(statement, source))) return [];
  const missingTest = `No test depends on the case for ${quoted(label)}.`;
  return [{ operator: "drop-case", node: label, replacement: "NaN", missingTest }];
}

function isWorthThrowing(statement: SgNode): boolean {
  return statement.kind() === "throw_statement" && !NEVER_THROWN.test(statement.text());
}

function hasEffect(statement: SgNode, source: FileToMutate): boolean {
  const action = kindOf(statement) === "expression_statement" ? partsOf(statement)[0] : statement;
  if (!action || DOES_NOTHING.test(codeOf(statement))) return false;
  return isWorthThrowing(statement) || !isExempt(action, source);
}
