// GoogleTest, Catch2, doctest and Boost.Test declare a test by a macro. KUnit, Unity and cmocka list functions.
import type { SgNode } from "@ast-grep/napi";
import { anyOf } from "../../core/patterns.ts";
import { enclosing, findCode, findKinds, type SyntaxTree, startOf } from "../nodes.ts";
import type { DeclaredTest, TestDialect, TestMarker } from "../tests/dialect.ts";
import { skipAt } from "../tests/skip-calls.ts";

const GOOGLE_TEST = /^(?:TYPED_)?TEST(?:_[FP])?\s*\(\s*(\w+)\s*,\s*(\w+)\s*\)/;
const TITLED_TEST = /^(CATCH_|DOCTEST_)?(TEMPLATE_)?(TEST_CASE|SCENARIO)(_METHOD|_FIXTURE|_TEMPLATE)?\s*\(/;
const BOOST_TEST = /^BOOST_(?:AUTO|FIXTURE)_TEST_CASE\s*\(\s*(\w+)/;
const REGISTRATION = /^(KUNIT_CASE\w*|RUN_TEST|cmocka_unit_test\w*)\s*\(\s*(\w+)/;
const SKIP = /^(GTEST_SKIP|SKIP|kunit_skip|kunit_mark_skipped|TEST_IGNORE(_MESSAGE)?)\s*\(|^skip\(\)/;

/** What the header of a test may say: Catch2's tags, and the decorators of doctest and Boost. */
const HEADER_MARKS: readonly [RegExp, TestMarker["kind"]][] = [
  [/[(,]\s*DISABLED_|"[^"]*\[(\.|!hide)[^"]*"\s*\)|\b(skip\(\s*(true)?|disabled\()\s*\)/, "skip"],
  [/\[!(mayfail|shouldfail)\]|\b(may_fail|should_fail|expected_failures)\(/, "expected-failure"],
];

export const cTests: TestDialect = {
  tests: (parsed) =>
    [...macroTests(parsed.root), ...listedTests(parsed)].map((test) => ({
      ...test,
      marks: [...test.marks, ...preprocessorMarks(test.node)],
    })),
  markersIn: (scope) => findCode(scope, ["call_expression"], SKIP).map((node) => skipAt(node, scope)),
};

function macroTests(root: SgNode): DeclaredTest[] {
  const opening = anyOf(GOOGLE_TEST, TITLED_TEST, BOOST_TEST);
  return findCode(root, ["function_definition", "expression_statement"], opening).flatMap((node) => {
    // With a string for an argument, the macro parses as a statement, and its body as the next one.
    const body = node.field("body") ?? node.next();
    if (body?.kind() !== "compound_statement") return [];
    const header = (node.field("declarator") ?? node).text();
    const [, suite, member] = GOOGLE_TEST.exec(header)?.map((name) => name.replace(/^DISABLED_/, "")) ?? [];
    const name = member ?? BOOST_TEST.exec(header)?.[1] ?? /"((?:[^"\\]|\\.)*)"/.exec(header)?.[1] ?? header;
    const marks = HEADER_MARKS.filter(([pattern]) => pattern.test(header)).map(([, kind]) => ({
      kind,
      node,
    }));
    return [{ name, suites: suite ? [suite] : [], node, body, marks }];
  });
}

function listedTests({ root, text }: SyntaxTree): DeclaredTest[] {
  const listed = new Set(
    findCode(root, ["call_expression"], REGISTRATION).map((call) => REGISTRATION.exec(call.text())?.[2]),
  );
  // Unity's runner is often generated, from the functions whose names begin with "test".
  const isGenerated = listed.size === 0 && text.includes("unity.h");
  if (listed.size === 0 && !isGenerated && !text.includes("kunit_case")) return [];
  return findKinds(root, ["function_definition"]).flatMap((node): DeclaredTest[] => {
    const declarator = node.field("declarator");
    const name = declarator?.field("declarator")?.text() ?? "";
    const test = { name, suites: [], node, body: node.field("body") ?? undefined, marks: [] };
    if (listed.has(name) || (isGenerated && name.startsWith("test"))) return [test];
    const isLeftOut =
      name.includes("test") && !new RegExp(`[=(,&]\\s*${name}\\b`).test(text) && !text.includes(`\t${name}(`);
    return isLeftOut && /\(struct kunit \*\w+\)$/.test(declarator?.text() ?? "")
      ? [{ ...test, marks: [{ kind: "undiscovered", node }] }]
      : [];
  });
}

function preprocessorMarks(test: SgNode): TestMarker[] {
  return enclosing(test, "preproc_if").flatMap((node): TestMarker[] => {
    const isInElse = startOf(test) >= (node.field("alternative")?.range().start.index ?? Infinity);
    return !isInElse && /^(0|false)$/.test(node.field("condition")?.text() ?? "")
      ? [{ kind: "skip", node }]
      : [];
  });
}
