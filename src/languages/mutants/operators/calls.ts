import type { SgNode } from "@ast-grep/napi";
import { endOf, kindOf, startOf } from "../../nodes.ts";
import { type FileToMutate, type NodeEdit, quoted, withPart } from "../edit.ts";
import { isSymmetric } from "../equivalent.ts";
import { callOf } from "../expressions.ts";
import { declaredType } from "../variables.ts";

const PLAIN_VALUE = /^[$@]?[a-z_]\w*(\.\w+)*$/i;
const KEYWORD = /^(this|self|true|false|null|nil|none|undefined)$/i;
const DEFINES = /^\s*(export )?(from|import|def|function|fn|func|use)\b/;
const OPTIONAL = new Map(Object.entries({ "?.": ".", "&.": ".", "?->": "->" }));

export function oppositeMethods(node: SgNode, { syntax, text }: FileToMutate): NodeEdit[] {
  const call = callOf(node);
  const opposite = call && syntax.opposites.get(call.name);
  if (!call || !opposite) return [];
  const { callee, name } = call;
  // A function that the file defines or imports by name may have no opposite.
  if (callee === name && text.split("\n").some((line) => DEFINES.test(line) && line.includes(name)))
    return [];
  return [
    {
      operator: "opposite-method",
      node,
      focus: node.field("arguments") ?? node,
      replacement: callee.slice(0, -name.length) + opposite + node.text().slice(callee.length),
      missingTest: `No test has an input for which \`${name}\` and \`${opposite}\` give different results here.`,
    },
  ];
}

/** Swaps the arguments of a call that has two, where the compiler would let that mistake through. */
export function swappedArguments(node: SgNode, source: FileToMutate): NodeEdit[] {
  const call = callOf(node);
  const [first, second, more] = call?.args ?? [];
  if (!call || !first || !second || more || isSymmetric(call.name) || node.kind() === "macro_invocation")
    return [];
  const [one, other] = [first.text(), second.text()];
  if (one === other || ![one, other].every((code) => PLAIN_VALUE.test(code) && !KEYWORD.test(code)))
    return [];
  const type = declaredType(first, source);
  if (type !== declaredType(second, source) || (!type && !source.syntax.nothing)) return [];
  const offset = startOf(node);
  const head = node.text().slice(0, startOf(first) - offset);
  const tail = withPart(node, second, one).slice(endOf(first) - offset);
  const missingTest = `No test notices if ${quoted(first)} and ${quoted(second)} are passed the wrong way round.`;
  return [{ operator: "swap-arguments", node, focus: first, replacement: head + other + tail, missingTest }];
}

/** `a?.b` becomes `a.b`. */
export function optionalChains(node: SgNode, { syntax }: FileToMutate): NodeEdit[] {
  if (!syntax.nothing || !/call|member|subscript/.test(kindOf(node))) return [];
  const [receiver, sign, next] = node.children();
  const plain = OPTIONAL.get(sign?.text() ?? "");
  if (!receiver || !sign || !plain) return [];
  const replacement = withPart(node, sign, /^[([<]/.test(next?.text() ?? "") ? "" : plain);
  const missingTest = `No test has a case where ${quoted(receiver)} is missing.`;
  return [{ operator: "drop-optional", node, focus: sign, replacement, missingTest }];
}
