import type { SgNode } from "@ast-grep/napi";
import { sequence } from "../../core/patterns.ts";
import {
  ASSUMPTION,
  annotationsOf,
  declaresTest,
  markersOfAnnotation,
  markersOfAssumption,
} from "../java/junit.ts";
import { childOfKind, enclosing, findCode, findKinds, modifiersOf } from "../nodes.ts";
import type { DeclaredTest, TestDialect, TestMarker } from "../tests/dialect.ts";
import { skipAt } from "../tests/skip-calls.ts";
import { unquote } from "../tests/tokens.ts";

/** Kotest's `test("name") {`, and the bare `"name" {` of its string style. */
const KOTEST = sequence(
  /^(?:(x?)(test|it|should|[tT]hen|scenario|expect|describe|context|[gG]iven|feature)\(\s*)?/,
  /"(!|f:)?([^"\n]*)"\)?(\.config\([^{]*\))?\s*\{/,
);
const KOTEST_SUITE = /^(describe|context|[gG]iven|feature)$/;

export const kotlinTests: TestDialect = {
  tests: ({ root, text }) => [
    ...findKinds(root, ["function_declaration"]).flatMap(annotatedTest),
    ...(text.includes("kotest") ? findCode(root, ["call_expression"], KOTEST).flatMap(kotestTest) : []),
  ],
  markersIn: (scope) =>
    findCode(scope, ["call_expression"], ASSUMPTION)
      .flatMap((node) =>
        markersOfAssumption(
          node,
          findKinds(node, ["value_argument"]).map((operand) => operand.text()),
        ),
      )
      .map(({ node, condition }) => skipAt(node, scope, "skip", condition)),
};

function annotatedTest(node: SgNode): DeclaredTest[] {
  const annotations = annotationsOf(node);
  if (!annotations.some(declaresTest)) return [];
  const classes = enclosing(node, "class_declaration");
  const marks = [...classes.flatMap(annotationsOf), ...annotations].flatMap(markersOfAnnotation);
  if (modifiersOf(node, "modifiers").includes("private")) marks.push({ kind: "undiscovered", node });
  return [
    {
      name: unquote(childOfKind(node, "simple_identifier")?.text() ?? ""),
      suites: classes.map((owner) => childOfKind(owner, "type_identifier")?.text() ?? ""),
      node,
      body: childOfKind(node, "function_body"),
      marks,
      tables: annotations.filter(({ name }) => name.endsWith("Source")).map((source) => source.node),
    },
  ];
}

function kotestTest(node: SgNode): DeclaredTest[] {
  const [, , verb = "", , name = ""] = KOTEST.exec(node.text()) ?? [];
  if (KOTEST_SUITE.test(verb)) return [];
  const suites = enclosing(node, "call_expression").filter((call) => KOTEST.test(call.text()));
  return [
    {
      name,
      suites: suites.map((suite) => KOTEST.exec(suite.text())?.[4] ?? ""),
      node,
      body: node.children().at(-1),
      marks: [...suites, node].flatMap(kotestMarks),
    },
  ];
}

function kotestMarks(node: SgNode): TestMarker[] {
  const [, crossedOut, , prefix, , settings = ""] = KOTEST.exec(node.text()) ?? [];
  if (crossedOut || prefix === "!" || /enabled\s*=\s*false/.test(settings)) return [{ kind: "skip", node }];
  return prefix === "f:" ? [{ kind: "focus", node }] : [];
}
