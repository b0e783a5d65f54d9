import type { SgNode } from "@ast-grep/napi";
import { findKinds } from "../nodes.ts";
import {
  type AssertionMeaning,
  type AssertionReader,
  argumentsOf,
  byName,
  comparedBy,
  equality,
  equalTo,
  expectedFirst,
  fails,
  not,
  operandsOf,
  subjectFirst,
  subjectOnly,
  within,
} from "../tests/assertion-readers.ts";
import type { WrittenAssertion } from "../tests/dialect.ts";

const equal = equality(expectedFirst("equal"));

/** testify, and the libraries that copy its names. */
const TESTIFY = byName<AssertionReader>({
  "Equal EqualValues EqualExportedValues Exactly Same JSONEq YAMLEq ElementsMatch DeepEqual": equal,
  "NotEqual NotEqualValues NotSame": not(equal),
  "True Assert Check": subjectOnly("true"),
  False: not(subjectOnly("true")),
  "Nil NoError NilError NoErr": equalTo("nil"),
  "NotNil NotEmpty NotZero": subjectOnly("exists"),
  "Empty Zero": equalTo('""'),
  "IsType Implements": expectedFirst("exists"),
  "Contains Len Subset": subjectFirst("partial"),
  "NotContains NotSubset NotErrorIs": not(subjectFirst("partial")),
  Regexp: expectedFirst("partial"),
  NotRegexp: not(expectedFirst("partial")),
  Greater: comparedBy(">"),
  GreaterOrEqual: comparedBy(">="),
  Less: comparedBy("<"),
  LessOrEqual: comparedBy("<="),
  Positive: ([value]) => ({ demand: "true", actual: `${value} > 0` }),
  Negative: ([value]) => ({ demand: "true", actual: `${value} < 0` }),
  "InDelta InEpsilon": (operands) => within(operands[2], equal(operands)),
  "Error Panics": subjectOnly("throws"),
  "EqualError ErrorIs ErrorAs ErrorContains": subjectFirst("throws"),
  "PanicsWithValue PanicsWithError": expectedFirst("throws"),
  NotPanics: not(subjectOnly("throws")),
  "Fail FailNow": fails,
});

const GOMEGA = byName<AssertionReader>({
  "Equal BeEquivalentTo BeIdenticalTo BeComparableTo MatchJSON MatchYAML ConsistOf": subjectFirst("equal"),
  BeTrue: subjectOnly("true"),
  BeFalse: not(subjectOnly("true")),
  "BeNil Succeed": equalTo("nil"),
  HaveOccurred: not(equalTo("nil")),
  "BeEmpty BeZero": equalTo('""'),
  BeAssignableToTypeOf: subjectFirst("exists"),
  "MatchError Panic PanicWith": subjectFirst("throws"),
  "ContainSubstring ContainElement ContainElements HaveLen HavePrefix HaveSuffix HaveKey MatchRegexp":
    subjectFirst("partial"),
  BeNumerically: ([actual = "", operator = "", expected = "", margin]) =>
    operator === '"~"'
      ? within(margin, { demand: "equal", actual, expected })
      : comparedBy(operator.slice(1, -1))([actual, expected]),
});

const TESTER = /^(t|tb|tt|b|f|st|test|\w+\.[tT](\(\))?)$/;
const FAILURE = /^(Errorf?|Fatalf?|Fail|FailNow)$/;
const LIBRARY = /^(assert|require|must|is)$/;
/** A suite, or what `assert.New(t)` returned: these hold the `t`. */
const BOUND = /^(s|ts|\w*[sS]uite|a|r|as|req|\w+\.(Require|Assert)\(\))$/;
const GOMEGA_SUBJECT = /^(\w+\.)?(Expect|Ω|Eventually|Consistently)(WithOffset)?\(/;
const CHECKING_NAME = /^(assert|check|verify|expect|require|ensure|compare|validate|test|run|equal)/i;
const PREPARING_NAME = /^(set|new|make|create|init|start|prepare|clean|reset|skip|log|print|register)/i;

export function assertionsIn(scope: SgNode): WrittenAssertion[] {
  const stated = findKinds(scope, ["call_expression"]).flatMap((node) => {
    const reading = read(node);
    return reading ? [{ node, ...reading }] : [];
  });
  const output = scope.parent()?.field("name")?.text().startsWith("Example") ? outputOf(scope) : undefined;
  if (output === undefined) return stated.length > 0 ? stated : delegationsIn(scope);
  return [...stated, { node: scope, demand: "equal", actual: "output", expected: JSON.stringify(output) }];
}

/** A test that checks nothing itself, but hands its `t` to a function of another file, checks there. */
function delegationsIn(scope: SgNode): WrittenAssertion[] {
  const delegations = findKinds(scope, ["call_expression"]).filter((call) => {
    const name = call.field("function")?.text().split(".").at(-1) ?? "";
    return isStatement(call) && !PREPARING_NAME.test(name) && TESTER.test(argumentsOf(call)[0]?.text() ?? "");
  });
  if (delegations.length === 0) return [];
  const file = scope.ancestors().at(-1)?.text() ?? "";
  return delegations
    .filter((call) => !file.includes(`func ${call.field("function")?.text()}(`))
    .map((node) => ({ node, demand: "other", actual: node.text() }));
}

/** What an example says it prints. Without this comment it is compiled but never run. */
export function outputOf(body: SgNode): string | undefined {
  const [, output] = body.text().split(/\/\/ ?(?:unordered )?output:/i);
  return output?.slice(0, -1).replaceAll("//", "").trim();
}

function read(call: SgNode): AssertionMeaning | undefined {
  const callee = call.field("function");
  if (!callee) return undefined;
  const subject = callee.field("operand");
  const receiver = subject?.text() ?? "";
  const name = (callee.field("field") ?? callee).text();
  const operands = (): string[] => operandsOf(call);

  if (FAILURE.test(name) && isTester(receiver, call)) return { demand: "fail" };
  if (!subject && /^(panic|Fail)$/.test(name)) return isStatement(call) ? readPanic(call) : undefined;
  if (subject && GOMEGA_SUBJECT.test(receiver)) return readGomega(call, name, subject);
  if (GOMEGA_SUBJECT.test(`${callee.text()}(`) && isStatement(call))
    return { demand: "other", actual: operands()[0], inert: "has no matcher" };
  if (LIBRARY.test(receiver) && name !== "New") return readTestify(name, operands(), call);
  const isBound =
    TESTIFY.has(name.replace(/f$/, "")) && (BOUND.test(receiver) || holdsTester(receiver, call));
  if (isBound && isStatement(call) && operands().length > 0) return readTestify(name, operands(), call);
  if (name === "Fuzz" || name === "EXPECT") return { demand: "other", actual: callee.text() };
  const checks = name === "Run" ? receiver === "suite" : subject && CHECKING_NAME.test(name);
  return checks && TESTER.test(operands()[0] ?? "") ? { demand: "other", actual: call.text() } : undefined;
}

/** Whether the function around a call gives this name to what `assert.New(t)` returns. */
function holdsTester(name: string, call: SgNode): boolean {
  const code = call.ancestors().at(-2)?.text() ?? "";
  return [...code.matchAll(/(\w+) :?= (?:assert|require)\.New\(/g)].some(([, bound]) => bound === name);
}

/** A panic fails the test only in its own body. In a closure it is usually what is being tested. */
function readPanic(call: SgNode): AssertionMeaning | undefined {
  const isInClosure = call.ancestors().some((ancestor) => ancestor.kind() === "func_literal");
  return isInClosure && call.text().startsWith("panic") ? undefined : { demand: "fail" };
}

function readTestify(name: string, operands: readonly string[], call: SgNode): AssertionMeaning {
  const [first = ""] = operands;
  const isDetached = /^(&testing\.T\{\}|new\(testing\.T\))$/.test(first);
  const rest = isDetached || (operands.length > 1 && isTester(first, call)) ? operands.slice(1) : operands;
  const reader = TESTIFY.get(name) ?? TESTIFY.get(name.replace(/f$/, "")) ?? subjectFirst("other");
  const inert = isDetached && isStatement(call) ? "reports to a testing.T that no runner reads" : undefined;
  return { ...reader(rest), inert };
}

function readGomega(call: SgNode, verb: string, chain: SgNode): AssertionMeaning | undefined {
  if (!/^(To|ToNot|NotTo|Should|ShouldNot)$/.test(verb)) return undefined;
  const [matcher] = argumentsOf(call);
  const subject = findKinds(chain, ["call_expression"]).find((link) =>
    /^(\w+\.)?[\wΩ]+$/.test(link.field("function")?.text() ?? ""),
  );
  if (!matcher || !subject) return undefined;
  const actual = argumentsOf(subject)[0]?.text() ?? "";
  const reader = GOMEGA.get(matcher.field("function")?.text().split(".").at(-1) ?? "");
  if (!reader) return { demand: "other", actual, expected: matcher.text(), negated: verb.includes("Not") };
  const operands = [actual, ...operandsOf(matcher)];
  return (verb.includes("Not") ? not(reader) : reader)(operands);
}

/** Whether a name stands for the running test, by convention or by its declared type. */
function isTester(name: string, use: SgNode): boolean {
  if (TESTER.test(name)) return true;
  if (!/^\w+$/.test(name)) return false;
  const declaration = new RegExp(
    `\\b${name} (\\*?testing\\.(T|TB|B|F)|\\*(\\w+\\.)?(C|CollectT)|\\w+\\.TestingT)\\b`,
  );
  return use.ancestors().some((outer) => declaration.test(outer.field("parameters")?.text() ?? ""));
}

function isStatement(call: SgNode): boolean {
  return call.parent()?.kind() === "expression_statement";
}
