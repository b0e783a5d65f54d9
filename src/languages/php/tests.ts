import type { SgNode } from "@ast-grep/napi";
import { childOfKind, enclosing, findCode, findKinds, nameOf } from "../nodes.ts";
import { argumentsOf } from "../tests/assertion-readers.ts";
import type { DeclaredTest, TestDialect, TestMarker } from "../tests/dialect.ts";
import { skipAt } from "../tests/skip-calls.ts";
import { unquote } from "../tests/tokens.ts";

export const phpTests: TestDialect = {
  tests: ({ root }) => [
    ...findKinds(root, ["class_declaration", "trait_declaration"]).flatMap(testMethods),
    ...findCode(root, ["function_call_expression"], /^(it|test)\s*\(\s*["']/).map(pestTest),
  ],
  markersIn: marksIn,
};

function testMethods(owner: SgNode): DeclaredTest[] {
  const methods =
    owner
      .field("body")
      ?.children()
      .filter((member) => member.kind() === "method_declaration") ?? [];
  const shared = methods.filter((method) => /^setUp(BeforeClass)?$/.test(nameOf(method))).flatMap(marksIn);
  return methods.flatMap((node): DeclaredTest[] => {
    const name = nameOf(node);
    const body = node.field("body");
    const comment = node.prev()?.kind() === "comment" ? node.prev()?.text() : "";
    const notes = `${comment} ${childOfKind(node, "attribute_list")?.text() ?? ""}`;
    if (!body || !(name.startsWith("test") || /@test\b|[[,\\]\s*Test\s*[\],]/.test(notes))) return [];
    const isHidden = /private|protected/.test(childOfKind(node, "visibility_modifier")?.text() ?? "");
    const marks: TestMarker[] = isHidden ? [...shared, { kind: "undiscovered", node }] : shared;
    return [{ name, suites: [nameOf(owner)], node, body, marks }];
  });
}

function pestTest(node: SgNode): DeclaredTest {
  const groups = enclosing(node, "function_call_expression").filter(
    (call) => call.field("function")?.text() === "describe",
  );
  const body = argumentsOf(node)[1];
  return {
    name: titleOf(node),
    suites: groups.map(titleOf),
    node,
    body,
    marks: [...groups, node].flatMap(chainedMarks),
  };
}

/** Pest's `->skip()`, `->only()` and the like. */
function chainedMarks(call: SgNode): TestMarker[] {
  const marks: TestMarker[] = [];
  for (let node = call.parent(); node?.kind() === "member_call_expression"; node = node.parent()) {
    const name = nameOf(node);
    const condition = argumentsOf(node)[0]?.text() ?? "true";
    if (name === "only") marks.push({ kind: "focus", node });
    else if (name === "fails") marks.push({ kind: "expected-failure", node });
    else if (name === "todo" || (name === "skip" && /^(true$|["'])/.test(condition)))
      marks.push({ kind: "skip", node });
    else if (name === "skip") marks.push({ kind: "skip", node, condition });
    else if (/^(skip|only)On/.test(name)) marks.push({ kind: "skip", node, condition: `platform(${name})` });
  }
  return marks;
}

function marksIn(scope: SgNode): TestMarker[] {
  const kinds = ["member_call_expression", "scoped_call_expression"];
  return findCode(scope, kinds, /^[$\w]+(->|::)markTest(Skipped|Incomplete)\b/).map((node) =>
    skipAt(node, scope),
  );
}

function titleOf(call: SgNode): string {
  return unquote(argumentsOf(call)[0]?.text() ?? "");
}
