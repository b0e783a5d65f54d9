import type { SgNode } from "@ast-grep/napi";
import { wordSet } from "../../../core/patterns.ts";
import { codeOf, isBlock } from "../../blocks.ts";
import { endOf, isSameNode, kindOf, partsOf, startOf } from "../../nodes.ts";
import { type FileToMutate, type NodeEdit, quoted } from "../edit.ts";
import { isExempt } from "../exempt.ts";
import {
  assignmentOf,
  type BinaryExpression,
  callOf,
  conditionOf,
  functionAround,
  hasKind,
  isFunction,
} from "../expressions.ts";
import { firstMention } from "../variables.ts";
import { isResult } from "./returns.ts";

const STEPS = wordSet("update_expression inc_statement dec_statement postfix_expression");
const AWAITS = wordSet("await_expression await try_expression");
const BODIES = wordSet("control_structure_body do else expression_case default_case");
const LISTS_OF_STATEMENTS = wordSet("statements control_structure_body");
const MODIFIERS = wordSet("if_modifier unless_modifier");
const CONSTRUCTORS = wordSet("constructor_declaration init_declaration");
/** Calls that have to be there, or whose effect is on time and memory alone. */
const KEPT = /^(super|this|(super|self)\.init)$|\b(k?free|u?sleep|Sleep|reserve|shrink_to_fit)$/;
const PARAMETER = /parameter/;

/** Drops a statement that is there for its effect: a call or an assignment. */
export function statements(node: SgNode, source: FileToMutate): NodeEdit[] {
  const action = actionOf(node);
  // What runs on loading mostly defines and exports; without it nothing works, which says little of the tests.
  if (!action || isExempt(action, source) || !functionAround(node) || isResult(node, source)) return [];
  const { skip, rejectsUnused } = source.syntax;
  const drop = { node, isStatement: true, replacement: rejectsUnused ? `if false { ${node.text()} }` : skip };
  const call = callOf(action);
  if (call && (KEPT.test(call.callee) || mayBeValue(node, source))) return [];
  if (call || /^delete\b/.test(action.text())) {
    const missingTest = `No test checks the effect of ${quoted(codeOf(node))}.`;
    return [{ ...drop, operator: "drop-call", missingTest }];
  }
  const assignment = assignmentOf(action);
  if (assignment ? isDeclaration(assignment, source) || startsEmpty(assignment) : !hasKind(action, STEPS))
    return [];
  const missingTest = `No test depends on the value that ${quoted(codeOf(node))} sets.`;
  return [{ ...drop, operator: "drop-assignment", missingTest }];
}

/** What a statement does, if the node is a statement that holds one expression. */
function actionOf(node: SgNode): SgNode | undefined {
  const parent = node.parent();
  if (!parent || isSameNode(parent.field("initializer"), node) || isSameNode(conditionOf(parent), node))
    return undefined;
  const isWrapped = node.kind() === "expression_statement";
  const isListed = isBlock(parent) || hasKind(parent, BODIES) || (hasKind(parent, MODIFIERS) && !node.prev());
  if (!isWrapped && !isListed) return undefined;
  if (
    parent.kind() === "for_clause" ||
    (parent.kind() === "for_statement" && !isSameNode(parent.field("body"), node))
  )
    return undefined;
  const action = isWrapped ? partsOf(node)[0] : node;
  return action && hasKind(action, AWAITS) ? partsOf(action).at(-1) : action;
}

/** Whether a statement may be the value of its block, so that the types would not fit without it. */
function mayBeValue(node: SgNode, { language, syntax }: FileToMutate): boolean {
  if (language.id === "rust") return !node.text().endsWith(";");
  if (node.parent()?.kind() === "switch_rule") return true;
  if (!syntax.misgroups || !isSameNode(partsOf(node.parent() ?? node).at(-1), node)) return false;
  const owner = node
    .ancestors()
    .find((outer) => !isBlock(outer) && !hasKind(outer, BODIES) && outer.kind() !== "when_entry");
  if (owner?.kind() === "function_declaration") return owner.children().some((part) => part.text() === "->");
  return owner?.kind() === "lambda_literal" || !hasKind(owner?.parent(), LISTS_OF_STATEMENTS);
}

/** `this.last = null` in a constructor: the property would be as empty without it. */
function startsEmpty({ right }: BinaryExpression): boolean {
  const name = functionAround(right)?.field("name")?.text() ?? "";
  return /^(constructor|initialize)$/.test(name) && /^(undefined|null|nil|false)$/.test(right.text());
}

/** Whether the assignment gives a name its first value, without which the code cannot compile or run. */
function isDeclaration({ left, operator, right }: BinaryExpression, source: FileToMutate): boolean {
  if (operator.text() !== "=") return operator.text() === ":";
  if (left.text() === "_" || isFunction(right)) return true;
  const { declaresByAssigning, nothing, rejectsUnused } = source.syntax;
  if (declaresByAssigning && /pattern|list/.test(kindOf(left))) return true;
  const first = firstMention(left, source);
  if (declaresByAssigning) return first !== undefined && endOf(first) >= startOf(left);
  if (nothing || rejectsUnused) return false;
  if (hasKind(functionAround(left), CONSTRUCTORS)) return true;
  if (!first || endOf(first) >= startOf(left)) return false;
  const rest = /^[^;\n]*/.exec(source.text.slice(endOf(first), startOf(left)))?.[0];
  return !PARAMETER.test(kindOf(first.parent())) && !rest?.includes("=");
}
