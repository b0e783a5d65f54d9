import type { SgNode } from "@ast-grep/napi";
import { findKinds, nameOf, partsOf, type SyntaxTree } from "../nodes.ts";
import { skipUnlessBuilt } from "../tests/build-conditions.ts";
import {
  AWAITS_PANIC,
  type DeclaredTest,
  type MockedName,
  type TestDialect,
  type TestMarker,
} from "../tests/dialect.ts";
import { assertionsIn, attributesOf, contentOf, operandsOf } from "./assertions.ts";

const TEST =
  /^((\w+::)*(test|rstest|test_case|test_matrix|quickcheck|proptest|\w+_test)\b(?!::)|cfg_attr\(.*,\s*(\w+::)*test\)$)/;
const CASES = /^((\w+::)*(test_case|test_matrix)|case(::\w+)?|values|should_panic)\b/;

export const rustTests: TestDialect = {
  inSource: /#\[(cfg\(.*\btest\b|[\w:]*test\w*[\](])/,
  isProduct: (node, fileText) => /#\[cfg\((all\()?test\b/.test(fileText) && !isForTests(node),
  collects: (path) => path.endsWith(".rs"),
  tests,
  examplesAsTests,
  assertionsIn,
  mocksIn,
  flow: {
    blocks: ["block"],
    branches: ["if_expression"],
    loops: { for_expression: "value", while_expression: "condition" },
    exits: ["return_expression", "continue_expression", "break_expression"],
    lists: ["array_expression", "token_tree"],
    discards,
  },
};

function tests({ root }: SyntaxTree): DeclaredTest[] {
  const inherited = new Map<number, TestMarker[]>();
  const marksOfScope = (scope: SgNode): TestMarker[] => {
    const marks = inherited.get(scope.id()) ?? scopeMarkers(scope);
    inherited.set(scope.id(), marks);
    return marks;
  };
  return findKinds(root, ["function_item"]).flatMap((node): DeclaredTest[] => {
    const attributes = attributesOf(node);
    const body = node.field("body");
    if (!body || !attributes.some((attribute) => TEST.test(contentOf(attribute)))) return [];
    const scopes = node.ancestors().reverse();
    return [
      {
        name: nameOf(node),
        suites: scopes.filter((scope) => scope.kind() === "mod_item").map((scope) => nameOf(scope)),
        node,
        body,
        marks: [
          ...scopes.flatMap(marksOfScope),
          ...attributes.flatMap((attribute) => marksOf(attribute, body)),
        ],
        tables: attributes.filter((attribute) => CASES.test(contentOf(attribute))),
      },
    ];
  });
}

/** Whether a node is, or lies within, a test or an item that is compiled only for tests. */
export function isForTests(node: SgNode): boolean {
  return [node, ...node.ancestors()]
    .flatMap(attributesOf)
    .map(contentOf)
    .some((content) => TEST.test(content) || /^cfg\((all\()?test\b/.test(content));
}

export function scopeMarkers(scope: SgNode): TestMarker[] {
  // The harness collects only the items of modules.
  if (scope.kind() === "function_item") return [{ kind: "undiscovered", node: scope }];
  const attributes =
    scope.kind() === "mod_item"
      ? attributesOf(scope)
      : scope.children().filter((child) => child.kind() === "inner_attribute_item");
  return attributes.flatMap((attribute) => marksOf(attribute, scope));
}

function marksOf(node: SgNode, body: SgNode): TestMarker[] {
  const content = contentOf(node);
  if (/^ignore\b/.test(content)) return [{ kind: "skip", node }];
  if (content.startsWith("should_panic"))
    return [
      { kind: "expected-failure", node, condition: excusesFailure(content, body) ? undefined : AWAITS_PANIC },
    ];
  if (!/^cfg(_attr)?\b/.test(content)) return [];
  const [predicate = "", ...applied] = operandsOf(node.find({ rule: { kind: "token_tree" } }));
  if (applied.length === 0 || applied.some((attribute) => TEST.test(attribute)))
    return skipUnlessBuilt(predicate, node);
  if (applied.some((attribute) => /^ignore\b/.test(attribute)))
    return skipUnlessBuilt(`not(${predicate})`, node);
  const isExcused = applied.some(
    (attribute) => attribute.startsWith("should_panic") && excusesFailure(attribute, body),
  );
  return isExcused
    ? skipUnlessBuilt(`not(${predicate})`, node).map((mark) => ({ ...mark, kind: "expected-failure" }))
    : [];
}

/** Whether the panic that is awaited may be that of the test's own assertion, rather than of the code under test. */
function excusesFailure(attribute: string, body: SgNode): boolean {
  const message = /"(.*)"/s.exec(attribute)?.[1] ?? "";
  const fitsAssertion = message === "" || /^(assertion|left|right|failed)\b/.test(message);
  const last = partsOf(body).at(-1);
  return fitsAssertion && /^(\w+::)?assert\w*!/.test(last?.text() ?? "");
}

/** A panic that is caught, or that happens on another thread, counts only if someone looks at the result. */
function discards(outer: SgNode): boolean {
  if (outer.kind() !== "call_expression") return false;
  if (!/\b(catch_unwind|thread::spawn|tokio::spawn)$/.test(outer.field("function")?.text() ?? ""))
    return false;
  const statement = outer
    .ancestors()
    .find((node) => node.is("expression_statement") || node.is("let_declaration"));
  const use = statement?.text().replace(outer.text(), "") ?? "";
  return /^(let _\w* =)?\s*(\.(join\(\)|await))?\s*(\.(ok|is_ok|is_err)\(\))?;$/.test(use);
}

/** A function that is declared inside a test hides the imported one of that name. */
function mocksIn(scope: SgNode): MockedName[] {
  return (scope.field("body")?.children() ?? [])
    .filter((child) => child.kind() === "function_item")
    .map((node) => ({ node, target: nameOf(node), isLocal: true }));
}

const DOC_LINE = /^\s*\/\/[/!] ?(.*)/;
/** `ignore-wasm` leaves an example out on that target only. */
const RUNS = /^(rust|edition\d+|should_panic|ignore-(?!x86|linux|unknown|gnu)[\w-]+|)$/;
const DOCUMENTED_ITEM = /\b(?:fn|struct|enum|trait|type|mod|macro_rules!) (\w+)/;

function examplesAsTests(text: string): string | undefined {
  if (!/\/\/[/!] ?```/.test(text)) return undefined;
  const lines = text.split("\n");
  const seen = new Map<string, number>();
  let state: "outside" | "running" | "skipped" = "outside";
  return lines
    .map((line, index) => {
      const content = DOC_LINE.exec(line)?.[1] ?? "";
      const marks = /^\s*```(.*)/.exec(content)?.[1]?.trim().split(/[, ]+/);
      // A line that starts with "#" is hidden from readers, and still runs.
      if (!marks) return state === "running" ? content.replace(/^\s*#( |$)/, "") : "";
      if (state !== "outside") {
        state = "outside";
        return "}";
      }
      state = marks.every((mark) => RUNS.test(mark)) ? "running" : "skipped";
      const next = lines.find((below, at) => at > index && !/^\s*(\/\/|#\[)/.test(below));
      const item = DOCUMENTED_ITEM.exec(next ?? "")?.[1] ?? "module";
      seen.set(item, (seen.get(item) ?? 0) + 1);
      return `#[test] ${state === "skipped" ? "#[ignore] " : ""}fn ${item}_example_${seen.get(item)}() {`;
    })
    .join("\n");
}
