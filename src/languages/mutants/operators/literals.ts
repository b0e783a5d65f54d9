import type { SgNode } from "@ast-grep/napi";
import { wordSet } from "../../../core/patterns.ts";
import { endOf, isSameNode, kindOf, startOf } from "../../nodes.ts";
import { type FileToMutate, type NodeEdit, quoted } from "../edit.ts";
import {
  binaryOf,
  callOf,
  conditionOf,
  functionAround,
  hasKind,
  parentOutsideBrackets,
} from "../expressions.ts";
import { takesLabel } from "../messages.ts";
import { mentionsOf } from "../variables.ts";

const BOOLEANS = wordSet("true false boolean boolean_literal");
const INTEGERS = wordSet("number integer int_literal integer_literal decimal_integer_literal number_literal");
const FLIPPED: Record<string, string> = {
  true: "false",
  false: "true",
  True: "False",
  False: "True",
  TRUE: "FALSE",
  FALSE: "TRUE",
};
const STRINGS = wordSet("string string_literal interpreted_string_literal");
/** Not an encoding, which is often the default anyway. */
const KEYWORD = /^(["'])(?!utf)[a-z]\w{2,}\1$/;
const CUTS = /^(slice|substring|substr|splice|array_slice|take|skip|drop)$/;

/** Changes literals that are logic. Text and tuning values, such as sizes and timeouts, are left alone. */
export function literals(node: SgNode, source: FileToMutate): NodeEdit[] {
  const replacement = otherLiteral(node, source);
  if (replacement === undefined) return [];
  const missingTest = `No test notices if ${quoted(node)} is ${quoted(replacement)} here.`;
  return [{ operator: "change-literal", node, replacement, missingTest }];
}

function otherLiteral(node: SgNode, source: FileToMutate): string | undefined {
  if (isSeparator(node) || isEmptyFallback(node)) return '"~~"';
  if (isKeyword(node)) return '""';
  if (!hasKind(node, BOOLEANS) && !hasKind(node, INTEGERS)) return undefined;
  const holder = parentOutsideBrackets(node);
  // In a comparison, forcing the condition asks the same question; in a pattern, the cases have to stay complete.
  if (
    isSameNode(conditionOf(holder), node) ||
    binaryOf(holder) ||
    /pattern|case|when_cond/.test(kindOf(holder))
  )
    return undefined;
  if (hasKind(node, BOOLEANS)) return FLIPPED[node.text()];
  const isLogic = /^[01]$/.test(node.text()) && (isCut(node) || startsCount(node, source));
  return isLogic ? String(Number(node.text()) + 1) : undefined;
}

/** The text that `split` cuts at. That of `join` is as often part of a message. */
export function isSeparator(node: SgNode): boolean {
  if (!hasKind(node, STRINGS)) return false;
  const call = callOf(node.parent()?.parent());
  return /^split$/i.test(call?.name ?? "") && node.text().length <= 6;
}

/** One word passed to a call names a key, an event or a mode. In a condition, forcing that asks the same. */
function isKeyword(node: SgNode): boolean {
  if (!hasKind(node, STRINGS) || !KEYWORD.test(node.text())) return false;
  const holder = node.parent()?.parent() ?? undefined;
  const call = callOf(holder);
  if (!holder || !call || takesLabel(call.name)) return false;
  return !isSameNode(conditionOf(parentOutsideBrackets(holder)), holder);
}

/** The `""` of `name ?? ""`. Without it the code may crash, which a test notices though it never checks the value. */
function isEmptyFallback(node: SgNode): boolean {
  if (!hasKind(node, STRINGS) || node.text().length > 2) return false;
  return /^(\?\?|\|\||or)$/.test(binaryOf(parentOutsideBrackets(node))?.operator.text() ?? "");
}

function isCut(node: SgNode): boolean {
  const parent = node.parent();
  return parent?.kind() === "slice" || CUTS.test(callOf(parent?.parent())?.name ?? "");
}

/** The `0` of `total = 0`, where `total` is then added to. */
function startsCount(node: SgNode, source: FileToMutate): boolean {
  const at = startOf(node);
  const name = /(\w+)(: \w+)? :?= $/.exec(source.text.slice(Math.max(0, at - 60), at))?.[1];
  const scope = functionAround(node);
  if (!name || !scope) return false;
  return mentionsOf(name, scope, source).some((mention) => {
    const end = endOf(mention);
    return end > at && /^\s*(\+\+|[+*]=)/.test(source.text.slice(end, end + 4));
  });
}
