import type { SgNode } from "@ast-grep/napi";
import { parseWith } from "../grammars.ts";
import { findCode, findKinds, lineOf, nameOf, type SyntaxTree } from "../nodes.ts";
import type { DeclaredTest, TestDialect, TestMarker } from "../tests/dialect.ts";
import { skipAt } from "../tests/skip-calls.ts";
import { unquote } from "../tests/tokens.ts";

const HEADER = /^[ \t]*@test[ \t]+("(?:[^"\\]|\\.)*"|'[^']*'|[^{]*[^{\s])[ \t]+\{/;

export const batsTests: TestDialect = { tests, markersIn: marksIn };

function tests({ text }: SyntaxTree): DeclaredTest[] {
  if (!text.includes("@test")) return [];
  // `@test "name" {` is not shell. Like bats itself, turn each into a function, on the same line.
  const lines = text.split("\n");
  const root = parseWith("bash", lines.map((line) => line.replace(HEADER, "bats_test() {")).join("\n"));
  const functions = findKinds(root, ["function_definition"]);
  const shared = [
    ...functions.filter((node) => /^setup(_file)?$/.test(nameOf(node))).flatMap(marksIn),
    ...findCode(root, ["comment"], /^#\s*bats file_tags=.*bats:focus/).map(
      (node): TestMarker => ({ kind: "focus", node }),
    ),
  ];
  return functions.flatMap((node) => {
    const line = lines[lineOf(node) - 1] ?? "";
    const title =
      HEADER.exec(line)?.[1] ?? (/#\s*@test\s*$/.test(line) ? node.field("name")?.text() : undefined);
    if (title === undefined) return [];
    const isFocused = /^\s*#\s*bats test_tags=.*bats:focus/.test(lines[lineOf(node) - 2] ?? "");
    const marks: TestMarker[] = isFocused ? [...shared, { kind: "focus", node }] : shared;
    return [{ name: unquote(title), suites: [], node, body: node.field("body") ?? undefined, marks }];
  });
}

function marksIn(scope: SgNode): TestMarker[] {
  return findCode(scope, ["command"], /^skip(\s|$)/).map((node) => skipAt(node, scope));
}
