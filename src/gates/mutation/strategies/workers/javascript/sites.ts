import type { SgNode } from "@ast-grep/napi";
import type { Mutant } from "../../../../../core/mutation/mutant.ts";
import { kindOf } from "../../../../../languages/nodes.ts";

/** In a block of its own a declaration is out of scope, and in a conditional a function loses its name. */
const UNWRAPPABLE = /declaration$|^(import|export)_statement$|^(arrow_function|function_expression|class)$/;
/** Where the compiler wants a constant. */
const COMPILE_TIME = /^(enum_declaration|literal_type|type_annotation|ambient_declaration|import_statement)$/;
const REFERENCE = /^(member|subscript)_expression$/;
const LINK = /^(member|subscript|call|non_null)_expression$/;
/** TypeScript wants `super()` directly in the constructor, and a directive must come first in its body. */
const PINNED = /^(\{\s*)?["']use |\bsuper\s*\(/;

/** The node at a mutant's site, if wrapping it in a switch leaves the unmutated code's meaning as it is. */
export function switchableNode(root: SgNode, mutant: Mutant): SgNode | undefined {
  const found = mutant.site === "other" ? undefined : nodeAt(root, mutant.start, mutant.end);
  // With no semicolon, a statement has the same range as its expression.
  const node =
    mutant.site === "expression" && kindOf(found) === "expression_statement" ? found?.child(0) : found;
  if (!node || UNWRAPPABLE.test(kindOf(node))) return undefined;
  if (node.ancestors().some((ancestor) => COMPILE_TIME.test(kindOf(ancestor)))) return undefined;
  if (mutant.site === "expression") return isValue(node) ? node : undefined;
  return kindOf(node.parent()) === "labeled_statement" || PINNED.test(node.text()) ? undefined : node;
}

/** Whether a bracket put before the node could continue the line above, in code without semicolons. */
export function opensStatement(node: SgNode): boolean {
  const statement = node.ancestors().find((ancestor) => kindOf(ancestor) === "expression_statement");
  return statement?.range().start.index === node.range().start.index;
}

/** The outermost node below the root with exactly this range. */
function nodeAt(parent: SgNode, start: number, end: number): SgNode | undefined {
  for (const child of parent.children()) {
    const range = child.range();
    if (range.start.index > start || range.end.index < end) continue;
    return range.start.index === start && range.end.index === end ? child : nodeAt(child, start, end);
  }
  return undefined;
}

/** Whether only the node's value matters: it is not assigned to, a method being called, or part of a `?.` chain. */
function isValue(node: SgNode): boolean {
  const parent = node.parent();
  const kind = kindOf(parent);
  const isFirst = parent?.child(0)?.id() === node.id();
  if (/^(spread_element|shorthand_property_identifier|property_identifier)$/.test(kindOf(node))) return false;
  if (kind === "update_expression" || kind === "jsx_attribute") return false;
  if (kind === "unary_expression") {
    const operator = parent?.child(0)?.text();
    return operator !== "delete" && !(operator === "typeof" && kindOf(node) === "identifier");
  }
  if (!isFirst) return !(kind === "call_expression" && kindOf(node) === "template_string");
  if (/assignment_expression$|^pair$|_pattern$/.test(kind)) return false;
  if (kind === "call_expression" && REFERENCE.test(kindOf(node))) return false;
  return !(LINK.test(kind) && LINK.test(kindOf(node)) && node.text().includes("?."));
}
