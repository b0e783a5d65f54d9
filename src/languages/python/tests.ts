// pytest and unittest.
import { posix } from "node:path";
import type { SgNode } from "@ast-grep/napi";
import { childOfKind, findKinds, kindOf, nameOf, type SyntaxTree, startOf } from "../nodes.ts";
import type { DeclaredTest, MockedName, TestDialect, TestMarker } from "../tests/dialect.ts";
import { unquote } from "../tests/tokens.ts";
import { argumentsOf, assertionsIn, calleeOf, callsTo } from "./assertions.ts";

const CATCHES_FAILURE = /\b(AssertionError|Exception|BaseException)\b/;
const WITHDRAWAL = /^(?:del (test\w*)$|(?:\w+\.)?(\w+)\.__test__ = False)/gm;
const MARKS = new Map<string, TestMarker["kind"]>([
  ["skip", "skip"],
  ["skipif", "skip"],
  ["skipIf", "skip"],
  ["skipUnless", "skip"],
  ["xfail", "expected-failure"],
  ["expectedFailure", "expected-failure"],
  ["fixture", "undiscovered"],
]);

interface TestClass {
  names: string[];
  marks: TestMarker[];
  tables: SgNode[];
}

function tests({ root, text }: SyntaxTree): DeclaredTest[] {
  const found: DeclaredTest[] = [];
  const aliases = new Map(assignmentsIn(root));
  const withdrawn = new Set([...text.matchAll(WITHDRAWAL)].map(([, deleted, hidden]) => deleted ?? hidden));
  const pending = [{ block: root, suite: { names: [], marks: [], tables: [] } as TestClass }];
  for (const { block, suite } of pending) {
    const shared = [...suite.marks, ...blockMarks(block, aliases)];
    const latest = new Map<string, DeclaredTest>();
    for (const node of definitionsIn(block)) {
      const definition = node.field("definition") ?? node;
      const [name, body] = [nameOf(definition), definition.field("body")];
      const isClass = definition.kind() === "class_definition";
      if (!body || (!isClass && !name.startsWith("test"))) continue;
      const decorators = node
        .children()
        .flatMap((child) => (child.kind() === "decorator" ? (child.child(1) ?? []) : []));
      const marks = [...shared, ...decorators.flatMap((decorator) => markOf(decorator, aliases))];
      if (withdrawn.has(name)) marks.push({ kind: "undiscovered", node });
      const tables = [...suite.tables, ...decorators.flatMap(tableOf)];
      if (isClass) {
        const isUsed =
          /^Test|Mixin|Base/.test(name) || definition.field("superclasses") || text.split(name).length > 2;
        if (!isUsed) marks.push({ kind: "undiscovered", node });
        pending.push({ block: body, suite: { names: [...suite.names, name], marks, tables } });
        continue;
      }
      // A second definition of a name replaces the first.
      const replaced = latest.get(name);
      if (replaced?.node.parent()?.id() === node.parent()?.id())
        replaced?.marks.push({ kind: "undiscovered", node });
      const test = { name, suites: suite.names, node, body, marks, tables };
      latest.set(name, test);
      found.push(test);
    }
  }
  return found.sort((a, b) => startOf(a.node) - startOf(b.node));
}

function definitionsIn(block: SgNode): SgNode[] {
  return block.children().flatMap((child) => {
    const kind = kindOf(child);
    if (kind.endsWith("_definition")) return [child];
    return /^(if_statement|else_clause|block)$/.test(kind) ? definitionsIn(child) : [];
  });
}

function assignmentsIn(block: SgNode): [string, SgNode][] {
  return block.children().flatMap((statement): [string, SgNode][] => {
    const assignment = statement.kind() === "expression_statement" ? statement.child(0) : undefined;
    const [name, value] = [assignment?.field("left")?.text(), assignment?.field("right")];
    return name && value ? [[name, value]] : [];
  });
}

/** What a module or a class says of all its tests: `pytestmark`, `__test__`, a skip at its top or in its set-up. */
function blockMarks(block: SgNode, aliases: ReadonlyMap<string, SgNode>): TestMarker[] {
  const assigned = assignmentsIn(block).flatMap(([name, node]): TestMarker[] => {
    if (name === "__test__") return [{ kind: "undiscovered", node, condition: `not (${node.text()})` }];
    if (name !== "pytestmark") return [];
    return (node.kind() === "list" ? node.namedChildren() : [node]).flatMap((mark) => markOf(mark, aliases));
  });
  const called = block.children().flatMap((statement) => {
    const isSetUp = /^def set_?up\w*\(|^@(classmethod\s+def set_?up|[\w.]+\(.*autouse=True)/i.test(
      statement.text(),
    );
    const holder = isSetUp
      ? (statement.field("definition") ?? statement).field("body")?.children()
      : [statement];
    return (holder ?? [])
      .filter((node) => /^(expression|raise)_statement$/.test(kindOf(node)))
      .flatMap(marksIn);
  });
  return [...assigned, ...called];
}

function markOf(node: SgNode, aliases: ReadonlyMap<string, SgNode>): TestMarker[] {
  const expression = aliases.get(node.text()) ?? node;
  const name = calleeOf(expression);
  const kind = MARKS.get(name);
  if (!kind) return [];
  const { positional, named } = argumentsOf(expression);
  const given =
    name === "skip" || name === "fixture" ? undefined : (positional[0] ?? named.get("condition"))?.text();
  // pytest evaluates a condition that is given as a string.
  const condition = given && unquote(given);
  return [{ kind, node, condition: name === "skipUnless" ? `not (${condition})` : condition }];
}

function tableOf(decorator: SgNode): SgNode[] {
  const { positional, named } = argumentsOf(decorator);
  const name = calleeOf(decorator);
  if (name === "expand") return positional.slice(0, 1);
  const table = name === "parametrize" ? (positional[1] ?? named.get("argvalues")) : undefined;
  return table ? [table] : [];
}

/** The `params` of a file's fixtures. A test that uses one runs once for each of its rows. */
export function fixtureTablesIn({ root }: SyntaxTree): SgNode[] {
  return callsTo(root, "^[\\w.]*fixture\\(").flatMap((call) => argumentsOf(call).named.get("params") ?? []);
}

function marksIn(scope: SgNode): TestMarker[] {
  if (!/skip|xfail/i.test(scope.text())) return [];
  return callsTo(scope, "^((pytest\\.)?(skip|xfail)|self\\.skipTest|(unittest\\.)?SkipTest)\\(").map(
    (node) => ({
      kind: calleeOf(node) === "xfail" ? "expected-failure" : "skip",
      node,
      condition: node
        .ancestors()
        .find((outer) => outer.kind() === "except_clause")
        ?.child(1)
        ?.text(),
    }),
  );
}

function mocksIn(scope: SgNode): MockedName[] {
  const patched = callsTo(scope, "^((\\w+\\.)*patch(\\.object)?|monkeypatch\\.setattr)\\(").flatMap(
    (node) => {
      const { positional, named } = argumentsOf(node);
      const [first = "", second = ""] = positional.map((argument) => argument.text());
      const target = /^["']/.test(first) ? first : `${first}.${second}`;
      return named.has("wraps") ? [] : [{ node, target: target.replace(/["']/g, "") }];
    },
  );
  const shadowed = findKinds(scope, ["assignment", "function_definition"]).flatMap((node) => {
    const target = (node.field("left") ?? node.field("name"))?.text();
    const isStandIn =
      node.kind() !== "assignment" || /^(lambda\b|[\w.]*Mock\()/.test(node.field("right")?.text() ?? "");
    const isMethod = node.parent()?.parent()?.kind() === "class_definition";
    return target && isStandIn && !isMethod ? [{ node, target }] : [];
  });
  return [...patched, ...shadowed];
}

export const pythonTests: TestDialect = {
  collects: (path) => /^(test.*|.*_tests?)\.py$/.test(posix.basename(path)),
  tests,
  markersIn: marksIn,
  assertionsIn,
  mocksIn,
  flow: {
    blocks: ["block"],
    branches: ["if_statement", "elif_clause"],
    loops: { for_statement: "right", while_statement: "condition" },
    exits: ["return_statement", "continue_statement", "break_statement"],
    lists: ["list", "tuple"],
    catching: {
      tries: ["try_statement"],
      handlers: ["except_clause"],
      throws: ["raise_statement"],
      catchesFailure: (handler) =>
        handler.child(1)?.text() === ":" || CATCHES_FAILURE.test(handler.child(1)?.text() ?? ""),
    },
    discards(outer, inner) {
      if (outer.kind() !== "with_statement" || inner.kind() !== "block") return false;
      const managers = childOfKind(outer, "with_clause")?.text() ?? "";
      return /\b(suppress|raises|assertRaises)\(/.test(managers) && CATCHES_FAILURE.test(managers);
    },
  },
};
