import type { SgNode } from "@ast-grep/napi";
import { findKinds, nameOf } from "../nodes.ts";
import type { WrittenAssertion } from "../tests/dialect.ts";

/** unittest's methods, less "assert", as the conditions that they stand for. */
const CONDITIONS: Record<string, (a?: string, b?: string) => string> = {
  True: (a) => `${a}`,
  False: (a) => `not (${a})`,
  Equal: (a, b) => `(${a}) == (${b})`,
  NotEqual: (a, b) => `(${a}) != (${b})`,
  Is: (a, b) => `(${a}) is (${b})`,
  IsNot: (a, b) => `(${a}) is not (${b})`,
  IsNone: (a) => `(${a}) is None`,
  IsNotNone: (a) => `(${a}) is not None`,
  In: (a, b) => `(${a}) in (${b})`,
  NotIn: (a, b) => `(${a}) not in (${b})`,
  Greater: (a, b) => `(${a}) > (${b})`,
  GreaterEqual: (a, b) => `(${a}) >= (${b})`,
  Less: (a, b) => `(${a}) < (${b})`,
  LessEqual: (a, b) => `(${a}) <= (${b})`,
  IsInstance: (a, b) => `isinstance(${a}, ${b})`,
};

export function callsTo(scope: SgNode, regex: string): SgNode[] {
  return scope.findAll({ rule: { kind: "call", regex } });
}

/** The last name of what is called, or of a decorator that is not called. */
export function calleeOf(node: SgNode): string {
  const callee = node.field("function") ?? node;
  return (callee.field("attribute") ?? callee).text();
}

export function argumentsOf(call: SgNode): { positional: SgNode[]; named: Map<string, SgNode> } {
  const positional: SgNode[] = [];
  const named = new Map<string, SgNode>();
  for (const argument of call.field("arguments")?.namedChildren() ?? []) {
    const value = argument.kind() === "keyword_argument" ? argument.field("value") : undefined;
    if (value) named.set(nameOf(argument), value);
    else if (argument.kind() !== "comment") positional.push(argument);
  }
  return { positional, named };
}

export function assertionsIn(scope: SgNode): WrittenAssertion[] {
  const statements = findKinds(scope, ["assert_statement"]).map((node): WrittenAssertion => {
    const condition = node.namedChildren()[0];
    // `assert (x, "message")` tests a tuple, and one with anything in it is true.
    return { node, demand: "true", actual: condition?.kind() === "tuple" ? "True" : condition?.text() };
  });
  const calls = callsTo(
    scope,
    "^([\\w.]+\\.assert\\w+|((pytest|self)\\.)?(raises|warns|deprecated_call|fail)|AssertionError)\\(",
  )
    .filter((node) => /^(assert|raises|warns|deprecated_call|fail|AssertionError)/.test(calleeOf(node)))
    .map(fromCall);
  return [...statements, ...calls];
}

function fromCall(node: SgNode): WrittenAssertion {
  const name = calleeOf(node).replace(/^assert_?/, "");
  const { positional, named } = argumentsOf(node);
  const texts = positional.map((argument) => argument.text());
  const [a, b, c] = texts;
  if (name === "fail" || name === "AssertionError") return { node, demand: "fail" };
  if (/^(raises|warns|deprecated_call)/i.test(name)) {
    const holder = node
      .ancestors()
      .slice(0, 4)
      .find((outer) => outer.kind() === "with_statement");
    const pattern = name.endsWith("Regex") ? b : named.get("match")?.text();
    const actual = holder?.field("body")?.text() ?? texts.slice(1).join(", ");
    const isIdle = actual === "" && node.parent()?.kind() === "expression_statement";
    return {
      node,
      demand: "throws",
      actual,
      expected: [a ?? [], pattern ?? []].flat().join(", "),
      inert: isIdle ? "is given no code to run" : undefined,
    };
  }
  if (name === "AlmostEqual") {
    const places = Number(c ?? named.get("places")?.text() ?? 7);
    return {
      node,
      demand: "close",
      actual: a,
      expected: b,
      tolerance: Number(named.get("delta")?.text() ?? 10 ** -places / 2),
    };
  }
  const method = name.replace(/^(List|Dict|Set|Tuple|Sequence|MultiLine)/, "");
  const condition = Object.hasOwn(CONDITIONS, method) ? CONDITIONS[method] : undefined;
  if (condition) return { node, demand: "true", actual: condition(a, b) };
  const mock = node.field("function")?.field("object")?.text();
  const expected = node.field("arguments")?.text();
  if (/^(called|awaited)/.test(name))
    return { node, demand: name.endsWith("with") ? "equal" : "exists", actual: mock, expected };
  return { node, demand: "other", actual: a ?? mock, expected: `${name}${expected}` };
}
