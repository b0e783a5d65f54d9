import type { SgNode } from "@ast-grep/napi";
import { squeeze } from "../../core/text.ts";
import { findKinds, isComment, kindOf } from "../nodes.ts";
import {
  type AssertionMeaning,
  type AssertionReader,
  byName,
  comparedBy,
  equality,
  fails,
  not,
  subjectFirst,
  subjectOnly,
  within,
} from "../tests/assertion-readers.ts";
import type { WrittenAssertion } from "../tests/dialect.ts";

const equal = equality(subjectFirst("equal"));

const MACROS = byName<AssertionReader>({
  "assert ensure": ([actual = ""]) => readCondition(actual),
  "assert_eq assert_str_eq assert_data_eq assert_json_eq": equal,
  assert_ne: not(equal),
  "assert_matches assert_contains": subjectFirst("partial"),
  "assert_ok assert_some": subjectOnly("exists"),
  assert_err: subjectOnly("throws"),
  assert_gt: comparedBy(">"),
  assert_ge: comparedBy(">="),
  assert_lt: comparedBy("<"),
  assert_le: comparedBy("<="),
  "assert_relative_eq assert_abs_diff_eq assert_approx_eq": (operands) =>
    within(operands[2], equal(operands)),
  "panic unreachable bail": fails,
});

const CHECKING_METHOD = /^(unwrap|expect|unwrap_err|expect_err|assert\w*|debug_assert|success|failure)$/;
const NO_BUILD = /^cfg\((any\(\)|not\(test\)|false)\)$/i;

export function assertionsIn(scope: SgNode): WrittenAssertion[] {
  const candidates = findKinds(scope, ["macro_invocation", "try_expression", "call_expression"]);
  const hasConditions = scope.text().includes("#[cfg");
  const stated = candidates.flatMap((node) => {
    const reading = node.is("macro_invocation") ? readMacro(node) : readCall(node);
    if (!reading) return [];
    const inert = hasConditions && isCompiledOut(node, scope) ? "is never compiled" : undefined;
    return { node, ...reading, inert };
  });
  return [...stated, ...expectedPanic(scope)];
}

/** The attributes before an item. The grammar makes them its siblings. */
export function attributesOf(item: SgNode): SgNode[] {
  const attributes: SgNode[] = [];
  for (let node = item.prev(); node && /^attribute_item$|comment$/.test(kindOf(node)); node = node.prev()) {
    if (node.kind() === "attribute_item") attributes.unshift(node);
  }
  return attributes;
}

/** `ignore = "slow"` for `#[ignore = "slow"]`. */
export function contentOf(attribute: SgNode): string {
  return squeeze(attribute.text().replace(/^#!?\s*\[|\]$/g, ""));
}

/** The arguments of a macro or an attribute. The commas of `::<A, B>` separate none. */
export function operandsOf(tree: SgNode | null | undefined): string[] {
  const operands: string[][] = [[]];
  let generics = 0;
  let previous = "";
  for (const child of tree?.children().slice(1, -1) ?? []) {
    const token = child.text();
    if (isComment(child)) continue;
    if (token === "<" && (generics > 0 || previous === "::")) generics++;
    else if (generics > 0 && /^>+$/.test(token)) generics -= token.length;
    if (token === "," && generics <= 0) operands.push([]);
    else operands.at(-1)?.push(/\w$/.test(previous) && /^\w/.test(token) ? ` ${token}` : token);
    previous = token;
  }
  return operands.map((tokens) => tokens.join("").trim()).filter((operand) => operand !== "");
}

function readMacro(node: SgNode): AssertionMeaning | undefined {
  const path = node.field("macro")?.text() ?? "";
  const name = path.replace(/^.*::/s, "").replace(/^(debug|prop)_/, "");
  const reader =
    MACROS.get(name) ?? (/^(assert|check|expect|verify)/.test(name) ? subjectFirst("other") : undefined);
  return reader?.(operandsOf(node.children().at(-1)));
}

function readCondition(condition: string): AssertionMeaning {
  const [, actual, question] = /^([^!&|][^&|]*)\.is_(ok|some|err)\(\)$/.exec(condition) ?? [];
  if (actual === undefined) return { demand: "true", actual: condition };
  return { demand: question === "err" ? "throws" : "exists", actual };
}

/** An `unwrap` or a `?` whose value is used only fetches it. One that stands alone is there to check. */
function readCall(node: SgNode): AssertionMeaning | undefined {
  const method = node.field("function")?.field("field")?.text() ?? "";
  if (node.is("call_expression") && !CHECKING_METHOD.test(method)) return undefined;
  const actual = (node.field("function")?.field("value") ?? node.child(0))?.text();
  if (method.endsWith("_err")) return { demand: "throws", actual };
  if (!/^(unwrap|expect|)$/.test(method)) return { demand: "other", actual: node.text() };
  const parent = node.parent();
  const standsAlone = parent?.is("expression_statement") || parent?.field("pattern")?.text().startsWith("_");
  return standsAlone ? { demand: "exists", actual } : undefined;
}

function isCompiledOut(node: SgNode, scope: SgNode): boolean {
  for (let inner: SgNode | null = node; inner && inner.id() !== scope.id(); inner = inner.parent()) {
    if (attributesOf(inner).some((attribute) => NO_BUILD.test(contentOf(attribute)))) return true;
  }
  return false;
}

function expectedPanic(body: SgNode): WrittenAssertion[] {
  const item = body.parent();
  const awaited = (item ? attributesOf(item) : [])
    .map(contentOf)
    .find((content) => /\bshould_panic\b/.test(content));
  if (awaited === undefined) return [];
  return [
    { node: body, demand: "throws", actual: "test", expected: /should_panic[^"]*(".*")/.exec(awaited)?.[1] },
  ];
}
