import type { SgNode } from "@ast-grep/napi";
import { kindOf, partsOf } from "../nodes.ts";

/** `expect(a).not.toBe(b)` is `expect` given `a`, then `not`, then `toBe` given `b`. */
export type CallChain = { name: string; given?: SgNode[] }[];

export function isFunction(node: SgNode): boolean {
  return /^(arrow_function|function_expression|generator_function)$/.test(kindOf(node));
}

/** The calls whose text starts as `regex` says. */
export function callsTo(scope: SgNode, regex: string): SgNode[] {
  return scope.findAll({ rule: { kind: "call_expression", regex } });
}

export function argumentsOf(call: SgNode): SgNode[] {
  const list = call.field("arguments");
  if (list?.kind() === "template_string") return [list];
  return list ? partsOf(list) : [];
}

export function chainOf(expression: SgNode): CallChain {
  const chain: CallChain = [];
  let given: SgNode[] | undefined;
  let node: SgNode | null = expression;
  while (node) {
    const kind = node.kind();
    if (kind === "call_expression") {
      given = argumentsOf(node);
      node = node.field("function");
      continue;
    }
    const member: SgNode | null = node.field("property") ?? node.field("index");
    chain.push({ name: (member ?? node).text().replace(/^["']|["']$/g, ""), given });
    given = undefined;
    node = member && node.field("object");
  }
  return chain.reverse();
}
