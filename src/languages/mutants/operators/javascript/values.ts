import type { SgNode } from "@ast-grep/napi";
import { wordSet } from "../../../../core/patterns.ts";
import { isSameNode, kindOf, partsOf } from "../../../nodes.ts";
import { type FileToMutate, type NodeEdit, quoted, withPart } from "../../edit.ts";
import {
  binaryOf,
  callOf,
  functionAround,
  hasKind,
  isText,
  parentOutsideBrackets,
} from "../../expressions.ts";
import { isMessage } from "../../messages.ts";
import { isBooleanExpression, isPartOfCondition } from "../../truth.ts";
import { isSeparator } from "../literals.ts";
import { isResult } from "../returns.ts";

const TEXTS = wordSet("string template_string");
const COLLECTIONS = wordSet("array object");
/** Where text is a directive, a module's name, a label, a tag's input or markup. */
const NO_PLACE_FOR_TEXT = wordSet(`expression_statement export_statement switch_case call_expression
  method_definition pair_pattern public_field_definition module jsx_attribute jsx_expression`);
const ENCODING = /^.utf-?8.$/i;
/** A longer list is a table of data, in which no test is wanted for each entry. */
const MOST_ENTRIES = 8;
const REFINEMENTS = wordSet(
  "trim trimStart trimEnd slice substring substr charAt filter sort toSorted reverse toReversed",
);

/** Empties text that is logic, such as a key, a separator or part of an address, and fills text that is empty. */
export function texts(node: SgNode, source: FileToMutate): NodeEdit[] {
  if (!hasKind(node, TEXTS) || hasKind(node.parent(), NO_PLACE_FOR_TEXT) || isSeparator(node)) return [];
  if (isSameNode(node.parent()?.field("key"), node) || ENCODING.test(node.text()) || isMessage(node))
    return [];
  // Outside a function, words are names and settings.
  if (!functionAround(node) && /^..$|[\p{L}\d]/u.test(node.text().replace(/\\./g, "\\"))) return [];
  if (isInTable(node) || onlyDecides(node, source)) return [];
  const replacement = node.text().length === 2 ? '"~~"' : '""';
  return [changed("change-literal", node, replacement)];
}

/** Empties an array or an object, and puts something into an array that starts empty. */
export function collections(node: SgNode, source: FileToMutate): NodeEdit[] {
  if (!hasKind(node, COLLECTIONS) || isInTable(node)) return [];
  const isArray = node.kind() === "array";
  const isInFunction = functionAround(node) !== undefined;
  const values = partsOf(node).map((entry) => (entry.kind() === "pair" && entry.field("value")) || entry);
  if (values.length === 0) {
    // As one of two choices, it mostly stands for "nothing to add", and the choice has breaks of its own.
    const holder = parentOutsideBrackets(node);
    const isFallback = binaryOf(holder) !== undefined || kindOf(holder) === "ternary_expression";
    return isArray && isInFunction && !isFallback ? [changed("change-literal", node, '["~~"]')] : [];
  }
  // An object outside a function mostly exports, and without it nothing works.
  if (!(isArray || isInFunction) || isComparand(node, source)) return [];
  if (values.every((value) => isText(value) && isMessage(value))) return [];
  const missingTest = `No test depends on what ${quoted(node)} holds.`;
  return [{ operator: "empty-collection", node, replacement: isArray ? "[]" : "{}", missingTest }];
}

/** `name.trim()` becomes `name`. */
export function refinements(node: SgNode): NodeEdit[] {
  const method = node.kind() === "call_expression" ? node.field("function") : undefined;
  const [receiver, name] = [method?.field("object"), method?.field("property")];
  if (!receiver || !name || !REFINEMENTS.has(name.text())) return [];
  if (/^(this|super|_)$/.test(receiver.text()) || isForEffect(node)) return [];
  const missingTest = `No test has an input for which \`${name.text()}\` makes a difference here.`;
  return [{ operator: "drop-method", node, focus: name, replacement: receiver.text(), missingTest }];
}

/** Drops a minus sign, and turns round a step or a `??=` whose value is used. As a statement, it is dropped instead. */
export function signs(node: SgNode, source: FileToMutate): NodeEdit[] {
  const sign = node.field("operator");
  if (!sign) return [];
  if (node.kind() === "unary_expression") {
    const operand = node.field("argument")?.text() ?? "0";
    const isCovered = isComparand(node, source) || (/^\d+$/.test(operand) && isResult(node, source));
    return sign.text() !== "-" || operand === "0" || isCovered
      ? []
      : [changed("swap-arithmetic", node, operand)];
  }
  const swapped = { "++": "--", "--": "++", "??=": "&&=", "||=": "&&=", "&&=": "||=" }[sign.text()];
  return swapped && !isForEffect(node)
    ? [changed("swap-assignment", node, withPart(node, sign, swapped))]
    : [];
}

/** The `false` of `isOpen ?? false`. */
export function truthFallbacks(node: SgNode): NodeEdit[] {
  const kind = kindOf(node);
  if (!/^(true|false)$/.test(kind) || binaryOf(node.parent())?.operator.text() !== "??") return [];
  return [changed("change-literal", node, String(kind === "false"))];
}

function changed(operator: NodeEdit["operator"], node: SgNode, replacement: string): NodeEdit {
  const missingTest = `No test notices if ${quoted(node)} is ${quoted(replacement)} here.`;
  return { operator, node, replacement, missingTest };
}

function isForEffect(node: SgNode): boolean {
  const holder = node.ancestors().find((outer) => outer.kind() !== "sequence_expression");
  return /^(expression|for)_statement$/.test(kindOf(holder));
}

function isInTable(node: SgNode): boolean {
  const holder = node.ancestors().find((outer) => outer.kind() !== "pair");
  if (!holder || !hasKind(holder, COLLECTIONS)) return false;
  return partsOf(holder).length > MOST_ENTRIES || !functionAround(holder) || isInTable(holder);
}

function isComparand(node: SgNode, source: FileToMutate): boolean {
  const holder = parentOutsideBrackets(node);
  return holder !== undefined && isBooleanExpression(holder, source);
}

/** Whether a value only serves a comparison or a call in a condition. Forcing that asks the same question. */
function onlyDecides(node: SgNode, source: FileToMutate): boolean {
  const call = node.parent()?.parent();
  return isComparand(node, source) || Boolean(call && callOf(call) && isPartOfCondition(call, source));
}
