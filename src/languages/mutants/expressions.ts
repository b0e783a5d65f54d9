// The grammars mostly agree on what they call things, so one vocabulary reads them all.
import type { SgNode } from "@ast-grep/napi";
import { wordSet } from "../../core/patterns.ts";
import { isComment, kindOf, partsOf, startOf } from "../nodes.ts";

export function hasKind(node: SgNode | null | undefined, among: ReadonlySet<string>): boolean {
  return among.has(kindOf(node));
}

const BRACKETS = wordSet("parenthesized_expression condition_clause parenthesized_statements");
const BINARIES = wordSet(`binary_expression binary binary_operator boolean_operator comparison_operator
  additive_expression multiplicative_expression comparison_expression equality_expression
  conjunction_expression disjunction_expression elvis_expression nil_coalescing_expression`);
const ASSIGNMENTS = wordSet(`assignment assignment_expression assignment_statement augmented_assignment
  augmented_assignment_expression compound_assignment_expr operator_assignment variable_assignment`);
const CALLS = wordSet(`call call_expression method_invocation function_call_expression member_call_expression
  nullsafe_member_call_expression scoped_call_expression macro_invocation command new_expression
  object_creation_expression`);
const ARGUMENTS = wordSet("arguments argument_list call_suffix value_arguments token_tree");
const FUNCTIONS = wordSet(`function_declaration function_definition function_expression function_item
  generator_function generator_function_declaration arrow_function method_definition method_declaration
  constructor_declaration init_declaration method singleton_method func_literal closure_expression lambda
  lambda_expression lambda_literal anonymous_function`);
const BRANCHES =
  wordSet(`if_statement if_expression elif_clause else_if_clause if_clause guard_statement if elsif
  unless if_modifier unless_modifier ternary_expression conditional_expression conditional match_pattern`);
export const LOOPS =
  wordSet(`while_statement while_expression do_statement for_statement for_clause while until
  while_modifier until_modifier`);
const NOT_CONDITIONS = wordSet("for_clause range_clause block");

export interface BinaryExpression {
  left: SgNode;
  operator: SgNode;
  right: SgNode;
}

export interface CallExpression {
  /** All that stands before the arguments: "this.log.warn". */
  callee: string;
  /** The last word of the callee. */
  name: string;
  args: SgNode[];
}

export function unbracketed(node: SgNode): SgNode {
  const [only, more] = hasKind(node, BRACKETS) ? partsOf(node) : [];
  return only && !more ? unbracketed(only) : node;
}

/** The nearest node around this one that is not a pair of brackets. */
export function parentOutsideBrackets(node: SgNode): SgNode | undefined {
  const parent = node.parent() ?? undefined;
  return parent && hasKind(parent, BRACKETS) ? parentOutsideBrackets(parent) : parent;
}

function threeParts(node: SgNode): BinaryExpression | undefined {
  const [left, operator, right, more] = node.children().filter((child) => !isComment(child));
  return left && operator && right && !more ? { left, operator, right } : undefined;
}

export function binaryOf(node: SgNode | null | undefined): BinaryExpression | undefined {
  // Swift's grammar takes `>=` for an operator that the program defines.
  const isInfix = node?.kind() === "infix_expression" && /^[<>]=$/.test(node.child(1)?.text() ?? "");
  return node && (isInfix || hasKind(node, BINARIES)) ? threeParts(node) : undefined;
}

export function assignmentOf(node: SgNode | undefined): BinaryExpression | undefined {
  return node && hasKind(node, ASSIGNMENTS) ? threeParts(node) : undefined;
}

export function logicalOperatorOf(node: SgNode | undefined): "and" | "or" | undefined {
  const operator = binaryOf(node)?.operator.text();
  if (operator === "&&" || operator === "and") return "and";
  return operator === "||" || operator === "or" ? "or" : undefined;
}

export function callOf(node: SgNode | null | undefined): CallExpression | undefined {
  if (!node || !hasKind(node, CALLS)) return undefined;
  const list = node.field("arguments") ?? node.children().find((child) => hasKind(child, ARGUMENTS));
  const end = (list ?? node.field("method") ?? node.field("name") ?? node).range()[list ? "start" : "end"];
  const callee = node
    .text()
    .slice(0, end.index - startOf(node))
    .trimEnd();
  const inner =
    list?.kind() === "call_suffix" ? list.children().find((child) => hasKind(child, ARGUMENTS)) : list;
  return {
    callee,
    name: /[\w$]+[?!]?$/.exec(callee.slice(-80))?.[0] ?? "",
    args: inner ? partsOf(inner) : [],
  };
}

/** The condition of a branch or a loop, without its brackets. */
export function conditionOf(node: SgNode | undefined): SgNode | undefined {
  if (!node || !(hasKind(node, BRANCHES) || hasKind(node, LOOPS))) return undefined;
  const condition = node.field("condition") ?? unnamedCondition(node);
  if (!condition?.isNamed() || condition.kind() === "empty_statement") return undefined;
  return unbracketed(
    condition.kind() === "expression_statement" ? (partsOf(condition)[0] ?? condition) : condition,
  );
}

function unnamedCondition(node: SgNode): SgNode | undefined {
  const [first, second, third] = partsOf(node);
  if (node.kind() === "conditional_expression") return second;
  if (node.kind() === "match_pattern") return undefined;
  if (node.kind() !== "for_statement") return first;
  // Only Go's `for condition {}` has one.
  return second?.kind() === "block" && !third && !hasKind(first, NOT_CONDITIONS) ? first : undefined;
}

/** What runs when a branch's condition holds. */
export function consequenceOf(branch: SgNode): SgNode | undefined {
  const condition = conditionOf(branch);
  const end = condition?.range().end.index ?? 0;
  const isPython = branch.kind() === "conditional_expression" && !branch.field("condition");
  return (
    branch.field("consequence") ??
    branch.field("body") ??
    partsOf(branch).find((part) => isPython || (startOf(part) >= end && part.kind() !== "else"))
  );
}

export function isFunction(node: SgNode | undefined): boolean {
  return hasKind(node, FUNCTIONS) && node?.isNamed() === true;
}

export function functionAround(node: SgNode): SgNode | undefined {
  return node.ancestors().find(isFunction);
}

/** Whether the expression is literal text, or is joined from some. */
export function isText(node: SgNode): boolean {
  const binary = binaryOf(unbracketed(node));
  return binary ? isText(binary.right) || isText(binary.left) : /string|heredoc/.test(kindOf(node));
}
