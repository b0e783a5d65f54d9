import type { SgNode } from "@ast-grep/napi";
import { childOfKind, enclosing, findCode, findKinds, modifiersOf, nameOf } from "../nodes.ts";
import type { DeclaredTest, TestDialect, TestMarker } from "../tests/dialect.ts";
import { skipAt } from "../tests/skip-calls.ts";

export const swiftTests: TestDialect = {
  tests: ({ root }) => findKinds(root, ["function_declaration"]).flatMap(test),
  markersIn: marksIn,
};

function test(node: SgNode): DeclaredTest[] {
  const name = nameOf(node);
  const owners = enclosing(node, "class_declaration");
  const modifiers = modifiersOf(node, "modifiers");
  const isAnnotated = modifiers.some((modifier) => /^@Test\b/.test(modifier));
  const isNamed =
    name.startsWith("test") &&
    owners.length > 0 &&
    !childOfKind(node, "parameter") &&
    !childOfKind(node, "->");
  if (!isAnnotated && !isNamed) return [];

  const marks = [...owners, node].flatMap(traitsOf);
  if (!isAnnotated && modifiers.some((modifier) => /^(private|fileprivate|static)$/.test(modifier)))
    marks.push({ kind: "undiscovered", node });
  const suites = owners.map((owner) => nameOf(owner));
  return [{ name, suites, node, body: node.field("body") ?? undefined, marks }];
}

/** Swift Testing's `.disabled()` and `.enabled(if:)`, on a test or a suite. */
function traitsOf(declaration: SgNode): TestMarker[] {
  const modifiers = declaration.child(0);
  if (modifiers?.kind() !== "modifiers") return [];
  return findCode(modifiers, ["call_expression"], /^\.(dis|en)abled\b/).map((node) => {
    const condition = /^if:\s*(.+)/s.exec(firstOperand(node))?.[1] ?? "true";
    return skipAt(
      node,
      modifiers,
      "skip",
      node.text().startsWith(".enabled") ? `!(${condition})` : condition,
    );
  });
}

function marksIn(scope: SgNode): TestMarker[] {
  return findCode(
    scope,
    ["call_expression"],
    /^(try )?(XCTSkip(If|Unless)?|XCTExpectFailure|withKnownIssue)\b/,
  ).map((node) => {
    const name = /^(?:try )?(\w+)/.exec(node.text())?.[1] ?? "";
    if (name === "XCTSkipIf") return skipAt(node, scope, "skip", firstOperand(node));
    if (name === "XCTSkipUnless") return skipAt(node, scope, "skip", `!(${firstOperand(node)})`);
    return skipAt(node, scope, name === "XCTSkip" ? "skip" : "expected-failure");
  });
}

function firstOperand(call: SgNode): string {
  return call.find({ rule: { kind: "value_argument" } })?.text() ?? "";
}
