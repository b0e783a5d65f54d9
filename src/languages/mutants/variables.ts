// What can be told about a name from the function that it is in, without a compiler.
import type { SgNode } from "@ast-grep/napi";
import { wordSet } from "../../core/patterns.ts";
import { findKinds, isSameNode, kindOf, partsOf, startOf } from "../nodes.ts";
import type { FileToMutate } from "./edit.ts";
import { functionAround, hasKind, isText } from "./expressions.ts";

const DECLARATORS = wordSet("variable_declarator init_declarator");

/** Each mention of a name within a node, in source order. */
export function mentionsOf(name: string, scope: SgNode, { language }: FileToMutate): SgNode[] {
  const bare = name.replace(/^\$/, "");
  if (!/^\w+$/.test(bare)) return [];
  const any = language.kinds.identifiers.map((kind) => ({ kind }));
  return scope.findAll({ rule: { any, regex: `^\\$?${bare}$` } });
}

/** The first mention of a variable in the function around it: its declaration, if it is local. */
export function firstMention(variable: SgNode, source: FileToMutate): SgNode | undefined {
  return mentionsOf(variable.text(), functionAround(variable) ?? source.root, source)[0];
}

/** The type that a parameter or local variable is declared with, as written. */
export function declaredType(variable: SgNode, source: FileToMutate): string | undefined {
  const parent = firstMention(variable, source)?.parent();
  const declaration = hasKind(parent, DECLARATORS) ? parent?.parent() : parent;
  if (!declaration || !/parameter|declaration|var_spec/.test(kindOf(declaration))) return undefined;
  return (
    declaration.field("type") ?? partsOf(declaration).find((part) => part.kind() === "user_type")
  )?.text();
}

export function isPointer(variable: SgNode, source: FileToMutate): boolean {
  return firstMention(variable, source)?.parent()?.kind() === "pointer_declarator";
}

/** Whether a value is plainly text, on which arithmetic makes no sense. */
export function holdsText(value: SgNode, source: FileToMutate): boolean {
  if (isText(value) || /\bstr(ing)?\b/i.test(declaredType(value, source) ?? "")) return true;
  if (/(to_?string|to_owned|to_s|\bstr|\bString|\bjoin)\([^()]*\)$/i.test(value.text())) return true;
  const first = firstMention(value, source);
  const after = first?.range().end.index;
  return (
    after !== undefined && /^\s*:?=\s*(["`]|'(?!.')|String\b)/.test(source.text.slice(after, after + 20))
  );
}

/** Whether the code holds the only use of a local variable or an import. */
export function holdsLastUse(node: SgNode, source: FileToMutate): boolean {
  const { start, end } = node.range();
  return findKinds(node, ["identifier"]).some((name) => {
    const first = firstMention(name, source);
    if (first?.parent()?.kind() === "parameter_declaration") return false;
    const isPackage = isSameNode(first, name) && name.parent()?.kind() === "selector_expression";
    if (isSameNode(first, name) && !isPackage) return false;
    const scope = isPackage ? source.root : (functionAround(node) ?? source.root);
    return !mentionsOf(name.text(), scope, source).some((mention) => {
      const at = startOf(mention);
      return (at < start.index || at >= end.index) && !isWritten(mention);
    });
  });
}

function isWritten(name: SgNode): boolean {
  const parent = name.parent();
  if (!parent) return false;
  return (
    /^(var_spec|inc_statement|dec_statement)$/.test(kindOf(parent)) ||
    (parent.kind() === "expression_list" && isSameNode(parent.parent()?.field("left"), parent))
  );
}
