// Breaks that change nothing a test could see. To report one would be a false alarm.
import type { SgNode } from "@ast-grep/napi";
import { anyOf } from "../../core/patterns.ts";
import { squeeze } from "../../core/text.ts";
import { codeOf, isBlock } from "../blocks.ts";
import { isSameNode, kindOf, partsOf, startOf } from "../nodes.ts";
import {
  type BinaryExpression,
  conditionOf,
  consequenceOf,
  functionAround,
  parentOutsideBrackets,
} from "./expressions.ts";

const SIZE = /(\.(length|size|count|len)(\(\))?|^(len|count|strlen)\(.*\))$/;
const NUMBER = /^-?[\d.]+$/;

/** Whether it cannot matter which way a comparison goes when its sides are equal. */
export function isEquivalentBoundary(comparison: SgNode, { left, right }: BinaryExpression): boolean {
  const [one, other] = [squeeze(left.text()), squeeze(right.text())];
  // No size is below 0, so the shift would only force the condition, which is tried anyway.
  if ((SIZE.test(one) && other === "0") || (SIZE.test(other) && one === "0")) return true;
  return isClamp(comparison, one, other) || isKnownUnequal(comparison, one, other);
}

/** `a > b ? a : b`, `if (a > b) a = b`, `if (a < 0) return -a; return a`: both ways give the same value. */
function isClamp(comparison: SgNode, one: string, other: string): boolean {
  const branch = parentOutsideBrackets(comparison);
  const consequence =
    branch && isSameNode(conditionOf(branch), comparison) ? consequenceOf(branch) : undefined;
  if (!branch || !consequence) return false;
  const sides = other === "0" ? [one, other, `-${one}`] : [one, other];
  const taken = soleCode(consequence);
  if (sides.some((target) => sides.some((value) => taken === `${target} = ${value}`))) return true;
  const isSide = (code: string): boolean => sides.includes(code.replace(/^return |, nil$/g, ""));
  if (!isSide(taken)) return false;
  const statement = branch.parent()?.kind() === "expression_statement" ? branch.parent() : branch;
  const following = statement?.nextAll().filter((node) => node.isNamed()) ?? [];
  const last = partsOf(branch).at(-1);
  const otherwise =
    last && !isSameNode(last, consequence) && !isSameNode(last, comparison) ? last : following.at(-1);
  if (!otherwise) return false;
  const code = soleCode(otherwise);
  // The far end of a clamp may come in between: `x < low ? low : x > high ? high : x`.
  return isSide(code) || sides.some((side) => !NUMBER.test(side) && endsWithValue(code, side));
}

function endsWithValue(code: string, value: string): boolean {
  return [": ", "else ", "return "].some((lead) => code.replace(/[;} ]+$/, "").endsWith(lead + value));
}

/** The code of a statement, out of any blocks that hold nothing else. */
function soleCode(node: SgNode): string {
  const [only, more] = partsOf(node);
  const wraps = isBlock(node) || /^(else|else_clause|control_structure_body)$/.test(kindOf(node));
  return wraps && only && !more ? soleCode(only) : codeOf(node);
}

/** `if (a !== b) return a < b ? -1 : 1`: equal values were dealt with before. */
function isKnownUnequal(comparison: SgNode, one: string, other: string): boolean {
  const scope = functionAround(comparison);
  if (!scope || NUMBER.test(other)) return false;
  const before = squeeze(scope.text().slice(0, startOf(comparison) - startOf(scope)));
  return ["==", "===", "!=", "!=="].some((sign) =>
    [")", ":", " {", " ?"].some((end) => before.includes(`${one} ${sign} ${other}${end}`)),
  );
}

/** `if (a !== b) a = b`, `if (!done) done = true`: the check only saves an assignment that would change nothing. */
export function isRedundantGuard(branch: SgNode): boolean {
  const consequence = consequenceOf(branch);
  const [, target, value] = /^(\S+) = (\S+)$/.exec(consequence ? soleCode(consequence) : "") ?? [];
  if (!target || branch.field("alternative")) return false;
  const checks = [`${target} != ${value}`, `${target} !== ${value}`];
  if (/^true$/i.test(value ?? "")) checks.push(`!${target}`, `not ${target}`);
  return checks.includes(conditionOf(branch)?.text() ?? "");
}

/** `x + 0`, `x * 1`: the opposite operator gives the same. */
export function isEquivalentArithmetic({ operator, right }: BinaryExpression): boolean {
  const neutral = /^[*/]/.test(operator.text()) ? /^-?1(\.0*)?$/ : /^0(\.0*)?$/;
  return neutral.test(right.text());
}

const SYMMETRIC = anyOf(
  /^(is|eq|add|sum|mul|dot|and|or|xor|gcd|lcm|zip|hypot|imul)$/i,
  /min|max|equal|same|match|compare|swap|dist|union|intersect|overlap|merge|multipl|product/i,
  /average|mean|isclose|similar|common|diff/i,
);

/** Whether a function's name says that the order of its arguments makes no difference. */
export function isSymmetric(name: string): boolean {
  return SYMMETRIC.test(name);
}
