import type { SgNode } from "@ast-grep/napi";
import { anyOf } from "../../core/patterns.ts";
import { findCode, findKinds, kindOf, startOf } from "../nodes.ts";
import type { AssertionMeaning } from "../tests/assertion-readers.ts";
import type { AssertionKind, WrittenAssertion } from "../tests/dialect.ts";
import { argumentsOf, type CallChain, callsTo, chainOf, isFunction } from "./calls.ts";

/** Matchers of `expect` and chai, and methods of `assert` and `t`, in lower case and without "to" and "not". */
const MATCHER_KINDS: [RegExp, AssertionKind][] = [
  [/^(be|is|eql?|same|(deep|strict|deepstrict|loose|deeploose)?equals?)$/, "equal"],
  [/^(matchinlinesnapshot|have(been)?(last)?called(with|times)|havetext)$/, "equal"],
  [/^(betruthy|ok|true|truthy|istrue|isok|assert|befalsy|false|falsy|isfalse)$/, "true"],
  [/^(becloseto|closeto|approximately)$/, "close"],
  [/^(throws?|throwerror|throwsasync|rejects|rejected(with)?)$/, "throws"],
  [/^(bedefined|exists?|isdefined|beinstanceof|instanceof|betypeof|an?)$/, "exists"],
  [/^(have(been)?called|pass|bevisible|beattached)$/, "exists"],
  [/^(contain|match(object)?$|include|have(length|property)|length|property|regex|like)/, "partial"],
  [/^(be(greater|less)|above|below|least|most|within|beoneof|oneof)/, "partial"],
  [/^fail$/, "fail"],
];
const IMPLIED: Record<string, string> = {
  benull: "null",
  beundefined: "undefined",
  benan: "NaN",
  null: "null",
  undefined: "undefined",
};
const BOUNDS: Record<string, string> = {
  begreaterthan: ">",
  begreaterthanorequal: ">=",
  belessthan: "<",
  belessthanorequal: "<=",
};
const NOT_ASSERTIONS = anyOf(
  /^(test|end|plan|skip|todo|comment|log|diagnostic|teardown|timeout\w*|mock|context|before\w*|after\w*)$/,
  /^(assertions|hasAssertions|any\w*|extend|\w+Containing|stringMatching)$/,
);
const LINKS = /^(call|member)_expression$/;
const OPENING = /^(chai\.)?(expect|expectTypeOf|assertType|assert|strict)\s*[.(<]|^(t|tt|st)\./;

export function assertionsIn(scope: SgNode): WrittenAssertion[] {
  const starts = new Set<number>();
  // Every link of a chain matches. The whole chain comes first.
  const chains = findCode(scope, ["call_expression", "member_expression"], OPENING).flatMap((node) => {
    const start = startOf(node);
    if (starts.has(start)) return [];
    const chain = chainOf(node).filter(({ name }, index) => index > 0 || name !== "chai");
    // A handler lies around the assertion, and is no part of it.
    if (chain.at(-1)?.name === "catch") return [];
    starts.add(start);
    const said =
      chain[0]?.name.startsWith("expect") && chain.some((link) => link.given)
        ? fromExpect(chain)
        : fromAssert(chain);
    return said ? [{ ...said, node, inert: said.inert ?? whyNotAwaited(node, chain, scope) }] : [];
  });
  const text = scope.text();
  const suffix = { kind: "member_expression", has: { field: "property", regex: "^(should|expect)$" } };
  const others = (/\.(should|expect)\b/.test(text) ? scope.findAll({ rule: suffix }) : []).map(fromSuffix);
  const thrown = findKinds(scope, text.includes("throw ") ? ["throw_statement"] : [])
    .filter((node) => (node.ancestors().find(isFunction)?.range().start.index ?? 0) <= startOf(scope))
    .map((node): WrittenAssertion => ({ node, demand: "fail" }));
  return [...chains, ...others, ...thrown];
}

/** chai's `value.should.equal(1)` is `expect(value).equal(1)`. Cypress and supertest call theirs. */
function fromSuffix(node: SgNode): WrittenAssertion {
  const subject = node.field("object");
  const start = startOf(node);
  const links = node.ancestors().filter((outer) => LINKS.test(kindOf(outer)) && startOf(outer) === start);
  const chain = chainOf(links.at(-1) ?? node);
  const [should, ...rest] = chain.slice(chain.findLastIndex(({ name }) => name === "should"));
  const isChai = subject && should?.name === "should" && !should.given && rest.length > 0;
  const said = isChai ? fromExpect([{ name: "expect", given: [subject] }, ...rest]) : undefined;
  return {
    demand: "other",
    actual: (node.parent() ?? node).text(),
    ...said,
    node: (said && links.at(-1)) ?? node,
  };
}

function fromExpect(chain: CallChain): AssertionMeaning | undefined {
  const [head, second] = chain;
  if (second?.name === "unreachable" || second?.name === "fail") return { demand: "fail" };
  // `expect.soft(value)` takes its subject one link later.
  if (!head?.given && !/^(soft|poll|element)$/.test(second?.name ?? "")) return undefined;
  const subject = head?.given ? 0 : 1;
  const actual = chain[subject]?.given?.[0]?.text();
  const links = chain.slice(subject + 1).filter(({ name }) => !/^(then|catch|finally)$/.test(name));
  const matcher = links.at(-1);
  if (head?.name === "expectTypeOf") return { demand: "other", actual, expected: matcher?.name };
  // The library "unexpected" takes its matcher as words: `expect(total, "to be", 3)`.
  const [, phrase, ...values] = (head?.given ?? []).map((node) => node.text());
  if (!matcher && /^["'`](not )?(to|when|was) /.test(phrase ?? ""))
    return { demand: "other", actual, expected: [phrase, ...values].join(", ") };
  if (!matcher) return { demand: "other", actual, inert: "has no matcher" };
  const said = readMatcher(
    matcher.name.replace(/^to(?=[A-Z])/, ""),
    actual,
    matcher.given ?? [],
    links.some(({ name }) => name === "not"),
  );
  const isUncalled =
    !matcher.given && /^(to[A-Z]|(not|resolves|rejects|equals?|eql|throw|include)$)/.test(matcher.name);
  return isUncalled ? { ...said, inert: "never calls its matcher" } : said;
}

function fromAssert(chain: CallChain): AssertionMeaning | undefined {
  const { name = "", given } = chain.at(-1) ?? {};
  // ava skips one assertion by `t.is.skip(...)`, and tape by an option.
  const [, method] = chain;
  if (name === "skip" && method && chain.length === 3)
    return {
      ...readMatcher(method.name, given?.[0]?.text(), given?.slice(1) ?? [], false),
      inert: "is skipped",
    };
  if (!given || chain.some((link) => NOT_ASSERTIONS.test(link.name))) return undefined;
  if (name === "pass") return { demand: "true", actual: "true" };
  const positive = name.replace(/^(doesNot|not|isNot)/, "") || "is";
  const said = readMatcher(positive, given[0]?.text(), given.slice(1), positive !== name);
  const options =
    given
      .slice(said.demand === "true" ? 1 : 2)
      .at(-1)
      ?.text() ?? "";
  return /^\{\s*(skip|todo): true/.test(options) ? { ...said, inert: "is skipped" } : said;
}

function readMatcher(
  matcher: string,
  actual: string | undefined,
  given: SgNode[],
  negated: boolean,
): AssertionMeaning {
  const name = matcher.toLowerCase();
  const [expected, second] = given.map((argument) => argument.text());
  if (Object.hasOwn(IMPLIED, name)) return { demand: "equal", actual, expected: IMPLIED[name], negated };
  if (Object.hasOwn(BOUNDS, name))
    return { demand: "true", actual: `(${actual}) ${BOUNDS[name]} (${expected})`, negated };
  if (name === "havelength") return { demand: "equal", actual: `${actual}.length`, expected, negated };
  if (/^(have)?property$/.test(name) && second !== undefined)
    return { demand: "equal", actual: `${actual}.${expected?.slice(1, -1)}`, expected: second, negated };
  const demand = MATCHER_KINDS.find(([pattern]) => pattern.test(name))?.[1] ?? "other";
  if (demand === "true") return { demand, actual, negated: negated !== name.includes("fals") };
  if (demand === "close") {
    const tolerance = name === "becloseto" ? 10 ** -Number(second ?? 2) / 2 : Number(second);
    return { demand, actual, expected, negated, tolerance };
  }
  const all = name.includes("called") ? given.map((argument) => argument.text()).join(", ") : expected;
  return { demand, actual, expected: all, negated };
}

/** Why the test ends without waiting for an assertion, if it does. */
function whyNotAwaited(node: SgNode, chain: CallChain, scope: SgNode): string | undefined {
  const isDropped = (call: SgNode): boolean =>
    call.parent()?.kind() === "expression_statement" || (call.parent()?.text().startsWith("void ") ?? false);
  const names = chain.map(({ name }) => name);
  if (names.some((name) => /^(resolves|rejects|throwsAsync)$/.test(name)) && isDropped(node))
    return "is never awaited";
  if (!/\.then\(|setTimeout|setImmediate/.test(scope.text())) return undefined;
  const callback = node.ancestors().find(isFunction);
  const call = callback && startOf(callback) > startOf(scope) ? callback.parent()?.parent() : undefined;
  if (call?.kind() !== "call_expression" || !isDropped(call)) return undefined;
  const isDeferred = /^(then|setTimeout|setImmediate)$/.test(chainOf(call).at(-1)?.name ?? "");
  const waits = /\b(done|resolve|end|plan|assertions|\w*Timers\w*)\b/.test(scope.text());
  return isDeferred && !waits ? "runs after the test has ended" : undefined;
}

/** `check.catch(() => {})`, and `expect(() => ...).toThrow()` around an assertion. */
export function discards(outer: SgNode, inner: SgNode): boolean {
  if (outer.kind() !== "call_expression" || outer.field("function")?.id() !== inner.id()) return false;
  const method = inner.field("property")?.text();
  if (method === "toThrow")
    return (
      /^expect\(\s*(async\s*)?\(\)\s*=>\s*\{?\s*(expect|assert)\b/.test(inner.text()) &&
      !/\.not\s*\.toThrow$/.test(inner.text())
    );
  const handler = method === "catch" ? argumentsOf(outer)[0] : undefined;
  if (!handler || !isFunction(handler)) return false;
  return (
    findKinds(handler, ["throw_statement"]).length === 0 &&
    callsTo(handler, "^(done|reject|expect|assert|t\\.)").length === 0
  );
}
