import type { SgNode } from "@ast-grep/napi";
import { wordSet } from "../../../core/patterns.ts";
import { endLineOf, endOf, lineOf, nameOf, startOf } from "../../nodes.ts";
import { type FileToMutate, isTooLong, type NodeEdit, quoted } from "../edit.ts";
import { isExempt } from "../exempt.ts";
import { callOf, functionAround, hasKind } from "../expressions.ts";
import { isMessage } from "../messages.ts";
import { firstMention, mentionsOf } from "../variables.ts";

const COMPUTED = wordSet("identifier attribute call subscript");
/** Their effect is on time, on memory or on other machines. */
const TUNING = /timeout|size|encoding|stacklevel|workers|delay|buffer/;
const REFINEMENTS = wordSet("strip replace casefold");

/** `load(path, strict=strict)` becomes `load(path)`. A literal may well be the default, so it stays. */
export function keywordArguments(node: SgNode): NodeEdit[] {
  if (!functionAround(node)) return [];
  return (callOf(node)?.args ?? []).flatMap((argument): NodeEdit | [] => {
    const value = argument.kind() === "keyword_argument" ? argument.field("value") : undefined;
    if (!value || !hasKind(value, COMPUTED) || isMessage(value) || TUNING.test(nameOf(argument))) return [];
    const missingTest = `No test notices if ${quoted(argument)} is not passed.`;
    // A finding could not show the difference within so long a call, nor point to its line.
    if (isTooLong(node) || lineOf(node) !== endLineOf(node)) {
      const through = argument.nextAll().find((next) => next.kind() === ",");
      return { operator: "drop-argument", node: argument, through, replacement: "", missingTest };
    }
    const before = node.text().slice(0, startOf(argument) - startOf(node));
    const after = node.text().slice(endOf(argument) - startOf(node));
    const replacement = after.startsWith(")")
      ? before.replace(/, $/, "") + after
      : before + after.replace(/^\s*, ?/, "");
    return { operator: "drop-argument", node, focus: argument, replacement, missingTest };
  });
}

/** `name.strip()` becomes `name`. */
export function textRefinements(node: SgNode): NodeEdit[] {
  const method = node.kind() === "call" ? node.field("function") : undefined;
  const [receiver, name] = [method?.field("object"), method?.field("attribute")];
  if (!receiver || !name || !REFINEMENTS.has(name.text()) || isMessage(node)) return [];
  if (/^(self|os|re|dataclasses)$/.test(receiver.text()) || node.parent()?.kind() === "expression_statement")
    return [];
  const missingTest = `No test has an input for which \`${name.text()}\` makes a difference here.`;
  return [{ operator: "drop-method", node, focus: name, replacement: receiver.text(), missingTest }];
}

/** A variable's first assignment cannot be dropped, so its value is. One that only serves messages is left alone. */
export function firstValues(node: SgNode, source: FileToMutate): NodeEdit[] {
  if (node.kind() !== "assignment") return [];
  const [name, value, scope] = [node.field("left"), node.field("right"), functionAround(node)];
  if (name?.kind() !== "identifier" || !value || !scope || !hasKind(value, COMPUTED) || isMessage(value))
    return [];
  const first = firstMention(name, source);
  if (!first || endOf(first) < startOf(name) || isExempt(value, source)) return [];
  const isUse = (mention: SgNode): boolean =>
    startOf(mention) >= endOf(node) && !mention.ancestors().some((outer) => isExempt(outer, source));
  if (!mentionsOf(name.text(), scope, source).some(isUse)) return [];
  const missingTest = `No test depends on the value that ${quoted(node)} sets.`;
  return [{ operator: "drop-assignment", node: value, replacement: "None", missingTest }];
}
