import type { SgNode } from "@ast-grep/napi";
import { findKinds, nameOf } from "../nodes.ts";
import {
  type AssertionMeaning,
  type AssertionReader,
  argumentsOf,
  byName,
  comparedBy,
  equality,
  equalTo,
  expectedFirst,
  not,
  operandsOf,
  subjectFirst,
  subjectOnly,
  within,
} from "../tests/assertion-readers.ts";
import type { WrittenAssertion } from "../tests/dialect.ts";
import { annotationsOf } from "./junit.ts";

const equal = equality(expectedFirst("equal"));

/** With the number of operands that each takes, besides a message. */
const JUNIT = byName<[number, AssertionReader]>({
  "assertEquals assertSame assertArrayEquals assertIterableEquals assertLinesMatch": [2, equal],
  "assertNotEquals assertNotSame": [2, not(equal)],
  assertTrue: [1, subjectOnly("true")],
  assertFalse: [1, not(subjectOnly("true"))],
  assertNull: [1, equalTo("null")],
  assertNotNull: [1, subjectOnly("exists")],
  assertInstanceOf: [2, expectedFirst("exists")],
  "assertThrows assertThrowsExactly expectThrows": [2, ([type, actual]) => throwing(actual, type)],
  assertDoesNotThrow: [1, not(subjectOnly("throws"))],
});

/** The methods of AssertJ and Truth, and the matchers of Hamcrest. */
const MATCHERS = byName<AssertionReader>({
  "isEqualTo isSameAs isSameInstanceAs isEqualByComparingTo equalTo is sameInstance hasToString": equality(
    subjectFirst("equal"),
  ),
  "containsExactly containsExactlyElementsIn containsExactlyElementsOf": ([actual, ...elements]) => ({
    demand: "equal",
    actual,
    expected: `[${elements.join(", ")}]`,
  }),
  "isNotEqualTo isNotSameAs isNotSameInstanceAs not": not(subjectFirst("equal")),
  isTrue: subjectOnly("true"),
  isFalse: not(subjectOnly("true")),
  "isNull nullValue": equalTo("null"),
  isZero: equalTo("0"),
  "isEmpty empty": equalTo("[]"),
  "isNotNull notNullValue isNotEmpty isNotBlank isPresent isNotZero anything": subjectOnly("exists"),
  "isInstanceOf instanceOf isA": subjectFirst("exists"),
  "isGreaterThan greaterThan": comparedBy(">"),
  "isAtLeast isGreaterThanOrEqualTo greaterThanOrEqualTo": comparedBy(">="),
  "isLessThan lessThan": comparedBy("<"),
  "isAtMost isLessThanOrEqualTo lessThanOrEqualTo": comparedBy("<="),
  "isCloseTo closeTo": (operands) => within(operands[2], subjectFirst("equal")(operands)),
  "contains containsString containsKey containsAtLeast containsMatch hasItem hasItems":
    subjectFirst("partial"),
  "startsWith endsWith matches hasSize hasLength hasMessageContaining": subjectFirst("partial"),
  "isBetween isIn isAnyOf isPositive isNegative isNotNegative": subjectFirst("partial"),
  "doesNotContain doesNotContainKey doesNotMatch": not(subjectFirst("partial")),
});

const OPENER = /^(assertThat\w*|assertWithMessage|assertAbout)$/;
/** Links that describe or configure, and check nothing. */
const NON_CHECKING_LINK =
  /^(as|describedAs|with\w+|overridingErrorMessage|using\w+|ignoring\w+|that|inOrder|isWithin)$/;
/** Links that turn to a part of the subject. */
const NARROWING = /^(has\w+That|extracting|asList|asString|first|last|element|filteredOn|cause)$/;

export function assertionsIn(scope: SgNode): WrittenAssertion[] {
  const library = libraryOf(scope);
  const stated = findKinds(scope, ["method_invocation", "assert_statement", "throw_statement"]).flatMap(
    (node) => read(node, library),
  );
  return [...stated, ...expectedException(scope)];
}

type Library = "junit4" | "junit5" | "testng";

function libraryOf(scope: SgNode): Library {
  const imports = (scope.ancestors().at(-1) ?? scope)
    .children()
    .filter((child) => child.kind() === "import_declaration")
    .map((child) => child.text())
    .join();
  if (/org\.testng\.Assert\b/.test(imports)) return "testng";
  return /jupiter\.api\.(Assertions|\*)/.test(imports) ? "junit5" : "junit4";
}

function read(node: SgNode, library: Library): WrittenAssertion[] {
  if (node.kind() === "assert_statement") return [{ node, demand: "true", actual: node.child(1)?.text() }];
  if (node.kind() === "throw_statement") return isOwnFailure(node) ? [{ node, demand: "fail" }] : [];
  const name = nameOf(node);
  if (name === "fail") return [{ node, demand: "fail" }];
  if (!/^(assert|verify|expect|andExpect)/.test(name)) return [];
  const operands = operandsOf(node);
  if (name === "assertThat" && operands.length > 1) return [{ node, ...readHamcrest(node) }];
  if (OPENER.test(name)) return readChain(node);
  if (name === "verify" && node.parent()?.kind() === "method_invocation") return [readVerification(node)];

  const signature = JUNIT.get(name);
  if (signature) return [{ node, ...readJUnit(operands, signature, library) }];
  // A helper of the same class is followed by the engine, and `assertAll` only groups.
  return node.field("object") && name !== "assertAll" ? [{ node, demand: "other", actual: node.text() }] : [];
}

/** In an anonymous class, `throw new AssertionError()` only fills a method that must be there. */
function isOwnFailure(statement: SgNode): boolean {
  const isInStandIn = statement.ancestors().some((outer) => outer.is("object_creation_expression"));
  return statement.text().startsWith("throw new Assertion") && !isInStandIn;
}

function readJUnit(
  all: readonly string[],
  [arity, reader]: [number, AssertionReader],
  library: Library,
): AssertionMeaning {
  const isMessage = (operand = ""): boolean => /"|->/.test(operand);
  const hasMessageFirst =
    library === "junit4" && all.length > arity && (arity === 1 || all.length > 3 || isMessage(all[0]));
  const operands = all.slice(Number(hasMessageFirst));
  const [first = "", second = "", margin] = operands;
  if (reader !== equal) return reader(operands);
  const reading = equal(library === "testng" ? [second, first] : [first, second]);
  return /^[\d.]|delta|eps|tolerance/i.test(margin ?? "") ? within(margin, reading) : reading;
}

function readHamcrest(call: SgNode): AssertionMeaning {
  const [subject, outermost] = argumentsOf(call).slice(-2);
  const actual = subject?.text() ?? "";
  let matcher = outermost;
  let negated = false;
  while (matcher && /^(is|not)$/.test(nameOf(matcher))) {
    const [inner] = argumentsOf(matcher);
    if (!inner || !MATCHERS.has(nameOf(inner))) break;
    negated = negated !== (nameOf(matcher) === "not");
    matcher = inner;
  }
  const reader = matcher && MATCHERS.get(nameOf(matcher));
  if (!matcher || !reader) return { demand: "other", actual, expected: outermost?.text() };
  return (negated ? not(reader) : reader)([actual, ...operandsOf(matcher)]);
}

/** One assertion for each link of `assertThat(x).a().b()` that checks something. */
function readChain(opener: SgNode): WrittenAssertion[] {
  const stated: WrittenAssertion[] = [];
  const isAboutThrowing = /Thrown|Exception|Code/.test(nameOf(opener));
  let actual = operandsOf(opener)[0] ?? "";
  let margin: string | undefined;
  let node = opener;
  for (let link = node.parent(); link?.kind() === "method_invocation"; link = link.parent()) {
    node = link;
    const name = nameOf(link);
    const operands = operandsOf(link);
    if (name === "that") actual = operands[0] ?? "";
    if (name === "isWithin") margin = operands[0];
    if (NARROWING.test(name)) actual = `${actual}.${name}(${operands.join(", ")})`;
    else if (margin && name === "of")
      stated.push({ node, ...within(margin, { demand: "equal", actual, expected: operands[0] }) });
    else if (isAboutThrowing && name === "isInstanceOf")
      stated.push({ node, ...throwing(actual, operands[0]) });
    else if (!NON_CHECKING_LINK.test(name))
      stated.push({ node, ...(MATCHERS.get(name) ?? subjectFirst("other"))([actual, ...operands]) });
  }
  if (stated.length > 0) return stated;
  if (nameOf(opener) === "assertThatThrownBy") return [{ node, demand: "throws", actual }];
  const isComplete =
    node.parent()?.kind() !== "expression_statement" || !/^assert(That|WithMessage)$/.test(nameOf(opener));
  return [{ node, demand: "other", actual, inert: isComplete ? undefined : "has no matcher" }];
}

/** Mockito's `verify(mock, mode).method(arguments)`. */
function readVerification(verify: SgNode): WrittenAssertion {
  const node = verify.parent() ?? verify;
  const [mock, mode = "times(1)"] = operandsOf(verify);
  const operands = operandsOf(node);
  const actual = `${mock}.${nameOf(node)}`;
  if (mode.endsWith("atLeast(0)"))
    return { node, demand: "other", actual, inert: "allows any number of calls" };
  const wildcards = operands.filter((operand) => /^(\w+\.)?any\w*\(/.test(operand)).length;
  const demand = wildcards > 0 || /\bat(Least|Most)/.test(mode) ? "partial" : "equal";
  return { node, demand, actual, expected: `[${[mode, ...operands].join(", ")}]` };
}

function expectedException(body: SgNode): WrittenAssertion[] {
  const method = body.parent();
  const settings = (method ? annotationsOf(method) : []).find(({ name }) => name === "Test")?.settings ?? "";
  const type = /\bexpected(?:Exceptions)? ?= ?\{? ?([\w.]+)/.exec(settings)?.[1];
  return type ? [{ node: body, ...throwing("test", type) }] : [];
}

/** To await the root of all exceptions is to name none. */
function throwing(actual: string | undefined, type: string | undefined): AssertionMeaning {
  return {
    demand: "throws",
    actual,
    expected: /^(Throwable|Exception)\.class$/.test(type ?? "") ? undefined : type,
  };
}
