import type { SgNode } from "@ast-grep/napi";
import { anyOf, wordSet } from "../../../core/patterns.ts";
import { isBlock } from "../../blocks.ts";
import { isSameNode, kindOf, partsOf } from "../../nodes.ts";
import { type FileToMutate, type NodeEdit, quoted } from "../edit.ts";
import { assignmentOf, conditionOf, functionAround, hasKind, isFunction, isText } from "../expressions.ts";
import { holdsLastUse } from "../variables.ts";

const RETURNS = wordSet(
  "return_statement return_expression return jump_expression control_transfer_statement",
);
const LISTS = wordSet("expression_list argument_list");
const BRANCHING = wordSet("if_expression else_clause if elsif else unless expression_statement");
const VALUES = anyOf(
  /identifier|variable|call|invocation|member|field|selector|subscript|index|attribute|navigation|await/,
  /^(object|array|list|dictionary|hash|tuple|new_expression|as_expression|this|self)$/,
);
/** One word is a name that callers compare; more is a message. */
const WORD = /^(["'])[a-z][\w-]*\1$/i;
const INTEGER = /^-?\d+$/;

/** The plainest value of each type that a function may declare. */
const PLAIN_VALUES: [type: RegExp, value: string][] = [
  [/^(u?int\d*(_t)?|[iu](\d+|size)|long|short|unsigned( int)?|s?size_t|Int|Long|float\d*|double)$/, "0"],
  [/^(f32|f64|Double)$/, "0.0"],
  [/^(string|std::string|&('\w+ )?str)$/, '""'],
  [/^Option</, "None"],
  [/^Vec</, "Vec::new()"],
  [/^error$/, "nil"],
];

/** Changes what a function returns. */
export function returns(node: SgNode, source: FileToMutate): NodeEdit[] {
  if (!isResult(node, source) || isBesideError(node)) return [];
  const replacement = otherValue(node, source);
  if (replacement === undefined || replacement === node.text()) return [];
  if (source.syntax.rejectsUnused && !replacement.includes(node.text()) && holdsLastUse(node, source))
    return [];
  const missingTest = `No test checks the value that is returned here, ${quoted(node)}.`;
  return [{ operator: "change-return", node, replacement, missingTest }];
}

/** Whether the node's value is what its function returns, or one of several that it does. */
export function isResult(node: SgNode, source: FileToMutate): boolean {
  const parent = node.parent();
  if (!parent || hasKind(node, LISTS) || isBlock(node)) return false;
  const holder = hasKind(parent, LISTS) ? parent.parent() : parent;
  if (hasKind(holder, RETURNS)) return holder?.child(0)?.text() === "return";
  if (isFunction(parent)) return isSameNode(parent.field("body"), node);
  if (parent.kind() === "function_body") return node.prev()?.text() === "=";
  return source.syntax.returnsLast === true && isBlock(parent) && !node.text().endsWith(";") && isLast(node);
}

/** The `0` of Go's `return 0, err`, which no caller reads. */
function isBesideError(node: SgNode): boolean {
  const last = partsOf(node.parent() ?? node).at(-1);
  return (
    last !== undefined && !isSameNode(last, node) && last.text() !== "nil" && resultType(last) === "error"
  );
}

function isLast(node: SgNode): boolean {
  const parent = node.parent();
  // Nobody reads what Ruby's `initialize` returns.
  if (!parent || isFunction(parent)) return parent !== null && parent.field("name")?.text() !== "initialize";
  if (isBlock(parent)) return isSameNode(partsOf(parent).at(-1), node) && isLast(parent);
  return hasKind(parent, BRANCHING) && !parent.text().endsWith(";") && isLast(parent);
}

function otherValue(node: SgNode, source: FileToMutate): string | undefined {
  const code = node.text();
  if (INTEGER.test(code)) return code === "0" ? "1" : "0";
  if (isText(node)) return WORD.test(code) && /string/.test(kindOf(node)) ? '""' : undefined;
  // An operator or a condition within it gets breaks of its own, which tell more.
  if (!VALUES.test(kindOf(node)) || conditionOf(node) || assignmentOf(node)) return undefined;
  const type = resultType(node);
  if (/^(void|None|undefined|never|Promise<void>)$/.test(type)) return undefined;
  if (source.syntax.nothing) return source.syntax.nothing;
  if (/^bool(ean)?$/i.test(type)) return /^(true|false)$/.test(code) ? undefined : `!${code}`;
  if (type === "String") return source.language.id === "rust" ? "String::new()" : '""';
  return PLAIN_VALUES.find(([pattern]) => pattern.test(type))?.[1];
}

function resultType(value: SgNode): string {
  const definition = functionAround(value);
  if (!definition || /pointer|reference/.test(kindOf(definition.field("declarator")))) return "";
  const type =
    definition.field("result") ??
    definition.field("return_type") ??
    definition.field("type") ??
    partsOf(definition).find(
      (part) => part.kind() === "user_type" && /^(:|->)$/.test(part.prev()?.text() ?? ""),
    );
  if (type?.kind() !== "parameter_list") return type?.text().replace(/^:\s*/, "") ?? "";
  const values = partsOf(value.parent() ?? value);
  const types = partsOf(type);
  if (types.length !== values.length) return "";
  return types[values.findIndex((other) => isSameNode(other, value))]?.field("type")?.text() ?? "";
}
