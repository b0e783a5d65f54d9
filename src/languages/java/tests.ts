import type { SgNode } from "@ast-grep/napi";
import { enclosing, findCode, findKinds, modifiersOf, nameOf, type SyntaxTree } from "../nodes.ts";
import { argumentsOf, operandsOf } from "../tests/assertion-readers.ts";
import type { DeclaredTest, MockedName, TestDialect, TestMarker } from "../tests/dialect.ts";
import { caseAround, skipAt } from "../tests/skip-calls.ts";
import { assertionsIn } from "./assertions.ts";
import {
  ASSUMPTION,
  annotationsOf,
  declaresTest,
  type JvmAnnotation,
  markersOfAnnotation,
  markersOfAssumption,
} from "./junit.ts";

const FAILURE_TYPE = /\b(Throwable|Error|Assertion(Failed)?Error|ComparisonFailure)\b/;

export const javaTests: TestDialect = {
  tests,
  markersIn: marksIn,
  assertionsIn,
  mocksIn,
  flow: {
    blocks: ["block"],
    branches: ["if_statement"],
    loops: { for_statement: "condition", while_statement: "condition", enhanced_for_statement: "value" },
    exits: ["return_statement", "continue_statement", "break_statement"],
    lists: ["array_initializer", "element_value_array_initializer"],
    discards: (outer) =>
      /^(\w+\.)*(assertThrows\(\s*Assertion\w*Error|catchThrowable\()/.test(
        outer.kind() === "expression_statement" ? outer.text() : "",
      ),
    catching: {
      tries: ["try_statement", "try_with_resources_statement"],
      handlers: ["catch_clause"],
      throws: ["throw_statement"],
      catchesFailure: (handler) =>
        FAILURE_TYPE.test(handler.find({ rule: { kind: "catch_type" } })?.text() ?? ""),
    },
  },
};

function tests({ root, text }: SyntaxTree): DeclaredTest[] {
  const methods = findKinds(root, ["method_declaration"]);
  const named = new Map(methods.map((method) => [nameOf(method), method]));
  const setupMarks = /\bassume[A-Z]/.test(text) ? methods.filter(isOutermostSetup).flatMap(marksOfSetup) : [];
  const isJupiter = text.includes("org.junit.jupiter");
  return methods.flatMap((node): DeclaredTest[] => {
    const annotations = annotationsOf(node);
    const classes = enclosing(node, "class_declaration");
    const body = node.field("body");
    const isDeclared =
      annotations.some(declaresTest) || isTestByConvention(node, annotations, classes.at(-1));
    const looksLikeTest = annotations.length === 0 && nameOf(node).startsWith("test") && isShapedAsTest(node);
    if (!body || !(isDeclared || looksLikeTest)) return [];

    const marks = [...classes.flatMap(annotationsOf), ...annotations].flatMap(markersOfAnnotation);
    marks.push(...setupMarks, ...classes.flatMap(marksOfAbstract));
    if (!isDeclared || isHidden(node, classes, isJupiter)) marks.push({ kind: "undiscovered", node });
    const tables = annotations.flatMap((annotation) => tablesOf(annotation, nameOf(node), named));
    return [{ name: nameOf(node), suites: classes.map(nameOf), node, body, marks, tables }];
  });
}

/** An abstract class's tests run only through a subclass. One that is named as a base is taken to have some. */
function marksOfAbstract(node: SgNode): TestMarker[] {
  if (
    /Abstract|Base|Contract|Case$/.test(nameOf(node)) ||
    !modifiersOf(node, "modifiers").includes("abstract")
  )
    return [];
  return [{ kind: "undiscovered", node, condition: "no class extends it" }];
}

function isOutermostSetup(method: SgNode): boolean {
  const isSetup = annotationsOf(method).some(({ name }) => name.startsWith("Before"));
  return isSetup && enclosing(method, "class_declaration").length === 1;
}

function marksOfSetup(setup: SgNode): TestMarker[] {
  return marksIn(setup).map(({ node, condition }) => skipAt(node, setup, "skip", condition));
}

function isShapedAsTest(method: SgNode): boolean {
  const isPublic = modifiersOf(method, "modifiers").includes("public");
  return isPublic && method.field("type")?.text() === "void" && method.field("parameters")?.text() === "()";
}

/** JUnit 3 goes by the name. TestNG takes every public method of a class that is marked `@Test`. */
function isTestByConvention(method: SgNode, annotations: readonly JvmAnnotation[], owner?: SgNode): boolean {
  if (!owner || !isShapedAsTest(method)) return false;
  if (annotations.some(({ name }) => /^(Before|After|Override)/.test(name))) return false;
  if (annotationsOf(owner).some(declaresTest)) return true;
  return nameOf(method).startsWith("test") && /Test/.test(owner.field("superclass")?.text() ?? "");
}

/** JUnit 5 silently leaves out private and static methods, and inner classes that lack `@Nested`. */
function isHidden(method: SgNode, classes: readonly SgNode[], isJupiter: boolean): boolean {
  const modifiers = modifiersOf(method, "modifiers");
  if (modifiers.includes("private")) return true;
  const isLeftOut = (inner: SgNode): boolean =>
    !modifiersOf(inner, "modifiers").some((word) => /^(static|abstract|@[\w.]*Nested)$/.test(word));
  return isJupiter && (modifiers.includes("static") || classes.slice(1).some(isLeftOut));
}

function tablesOf(
  { node, name, settings }: JvmAnnotation,
  test: string,
  methods: ReadonlyMap<string, SgNode>,
): SgNode[] {
  const provider =
    name === "MethodSource"
      ? (/"(\w+)"/.exec(settings)?.[1] ?? test)
      : /dataProvider ?= ?"(\w+)"/.exec(settings)?.[1];
  const rows = provider === undefined ? undefined : methods.get(provider)?.field("body");
  if (rows) return [rows];
  return name.endsWith("Source") || /^expected/.test(settings) ? [node] : [];
}

function marksIn(scope: SgNode): TestMarker[] {
  if (!/assum|abort|skip/i.test(scope.text())) return [];
  const assumptions = findCode(scope, ["method_invocation"], ASSUMPTION)
    .filter((node) => node.parent()?.kind() === "expression_statement")
    .flatMap((node) => markersOfAssumption(node, operandsOf(node)));
  const thrown = findCode(
    scope,
    ["throw_statement"],
    /^throw new [\w.]*(Skip|TestAborted|AssumptionViolated)Exception/,
  );
  return [...assumptions, ...thrown.map((node): TestMarker => ({ kind: "skip", node }))].map((mark) => ({
    ...mark,
    condition: mark.condition ?? caseAround(mark.node),
  }));
}

/** The methods that Mockito is told to answer for. */
function mocksIn(scope: SgNode): MockedName[] {
  return findKinds(scope, ["method_invocation"])
    .filter((call) => /^(when|given)$/.test(nameOf(call)))
    .flatMap((node) => {
      const [stubbed] = argumentsOf(node);
      const isAnswerFirst = /^(Mockito\.)?do[A-Z]/.test(node.text());
      const call = isAnswerFirst ? node.parent() : (stubbed?.field("body") ?? stubbed);
      return call?.kind() === "method_invocation"
        ? [{ node, target: `${(isAnswerFirst ? stubbed : call.field("object"))?.text()}.${nameOf(call)}` }]
        : [];
    });
}
