import type { SgNode } from "@ast-grep/napi";
import {
  enclosing,
  endLineOf,
  findCode,
  findKinds,
  lineOf,
  nameOf,
  partsOf,
  type SyntaxTree,
  startOf,
} from "../nodes.ts";
import { argumentsOf } from "../tests/assertion-readers.ts";
import { skipUnlessBuilt } from "../tests/build-conditions.ts";
import type { DeclaredTest, MockedName, TestDialect, TestMarker } from "../tests/dialect.ts";
import { caseAround } from "../tests/skip-calls.ts";
import { assertionsIn, outputOf } from "./assertions.ts";
import { countSubtests } from "./subtests.ts";

const DISCOVERED = /^(Test|Fuzz)(?!\p{Ll})/u;
const TAKES_T = /^\(\s*(\w+\s+)?\*(\w+\.)?[TFC],?\s*\)$/;
const LEAVES = /^(os\.Exit\(0\)|return$)/;
const GINKGO_SPEC = /^[FPX]?(It|Specify|DescribeTable)$/;
const GINKGO_NODE = /^([FPX]?)(It|Specify|DescribeTable|Describe|Context|When)$/;

export const goTests: TestDialect = {
  // The go command passes over files and folders whose names begin with a dot or an underscore.
  collects: (path) => path.endsWith("_test.go") && !/(^|\/)([._][^/]*|testdata\/.*)$/.test(path),
  tests,
  countSubtests,
  markersIn: marksIn,
  assertionsIn,
  mocksIn,
  flow: {
    blocks: ["block", "statement_list"],
    branches: ["if_statement"],
    loops: { for_statement: "condition" },
    exits: ["return_statement", "continue_statement", "break_statement"],
    lists: ["literal_value"],
  },
};

function tests(parsed: SyntaxTree): DeclaredTest[] {
  const { root, text } = parsed;
  const constraints = buildConstraints(root);
  const declared = findKinds(root, ["function_declaration", "method_declaration"]).flatMap((node) =>
    functionTest(node, parsed),
  );
  const specs = text.includes("ginkgo") ? callsTo(root, GINKGO_SPEC).map(ginkgoSpec) : [];
  const main = declared.find(
    ({ name, body }) => name === "TestMain" && body?.parent()?.field("parameters")?.text().includes(".M"),
  );
  const shared = [...constraints, ...(main?.body ? marksOfMain(main.body) : [])];
  return [...declared, ...specs].map((test) =>
    test === main ? test : { ...test, marks: [...shared, ...test.marks] },
  );
}

function functionTest(node: SgNode, { text }: SyntaxTree): DeclaredTest[] {
  const name = nameOf(node);
  const body = node.field("body");
  if (!body || !/test|^Fuzz|^Example/i.test(name)) return [];
  const parameters = node.field("parameters")?.text() ?? "";
  const suite = /(\w+)\)$/.exec(node.field("receiver")?.text() ?? "")?.[1];
  const test = { name, suites: suite ? [suite] : [], node, body, marks: [] };

  // One that is at fault may have its file to itself, so it stands as a test that checks nothing.
  if (name === "TestMain" && parameters.includes(".M")) return marksOfMain(body).length > 0 ? [test] : [];
  if (name.startsWith("Example")) return outputOf(body) === undefined ? [] : [test];
  if (node.field("result") || !(TAKES_T.test(parameters) || (suite && parameters === "()"))) return [];
  if (DISCOVERED.test(name)) return [{ ...test, tables: tablesOf(node, body) }];
  const isHelper = suite || body.text().includes(".Helper()") || text.split(name, 3).length > 2;
  return isHelper ? [] : [{ ...test, marks: [{ kind: "undiscovered", node }] }];
}

/** The package's variables that the test ranges over. */
function tablesOf(test: SgNode, body: SgNode): SgNode[] {
  const code = body.text();
  const names = [...code.matchAll(/\brange (\w+) \{/g)]
    .map(([, name]) => name)
    .filter((name) => !code.includes(`${name} :=`) && !code.includes(`var ${name} `));
  if (names.length === 0) return [];
  const rule = { kind: "var_spec", regex: `^(${names.join("|")})\\b` };
  const variables = test.parent()?.children() ?? [];
  return variables
    .filter((node) => node.kind() === "var_declaration")
    .flatMap((node) => node.findAll({ rule }));
}

/** A `TestMain` can keep a whole package's tests from running, or hide how they ended. */
function marksOfMain(body: SgNode): TestMarker[] {
  const code = body.text();
  const runner = /\((\w+)/.exec(body.parent()?.field("parameters")?.text() ?? "")?.[1];
  const statements = partsOf(body).flatMap((part) =>
    part.kind() === "statement_list" ? partsOf(part) : part,
  );
  const uses = new RegExp(`\\b${runner}\\b`);
  const decisive = statements.find((statement) => {
    const text = statement.text().replace(/\/\/.*/g, "");
    return uses.test(text) || LEAVES.test(text);
  });
  if (!decisive || LEAVES.test(decisive.text())) return [{ kind: "skip", node: decisive ?? body }];
  return /\bos\.Exit\(0\)\s*\}$/.test(code) && /^\s*(_ = )?\w+\.Run\(\)/m.test(code)
    ? [{ kind: "expected-failure", node: body }]
    : [];
}

function buildConstraints(root: SgNode): TestMarker[] {
  const header = root.find({ rule: { kind: "package_clause" } })?.prevAll() ?? [];
  const modern = header.find((comment) => comment.text().startsWith("//go:build "));
  if (modern) return skipUnlessBuilt(modern.text().slice("//go:build ".length).trim(), modern);
  return header.flatMap((comment) => {
    const options = /^\/\/ ?\+build (.+)/.exec(comment.text())?.[1]?.trim();
    return options ? skipUnlessBuilt(options.replace(/\s+/g, " || ").replaceAll(",", " && "), comment) : [];
  });
}

function ginkgoSpec(node: SgNode): DeclaredTest {
  const nesting = [...node.ancestors().reverse(), node].filter(
    (call) => call.kind() === "call_expression" && GINKGO_NODE.test(call.field("function")?.text() ?? ""),
  );
  const names = nesting.map((call) => argumentsOf(call)[0]?.text().slice(1, -1) ?? "");
  const operands = argumentsOf(node);
  return {
    name: names.at(-1) ?? "",
    suites: names.slice(0, -1),
    node,
    body: operands.find((operand) => operand.kind() === "func_literal")?.field("body") ?? undefined,
    tables: operands.filter((operand) => operand.text().startsWith("Entry(")),
    marks: nesting.flatMap(ginkgoMarks),
  };
}

function ginkgoMarks(node: SgNode): TestMarker[] {
  const prefix = GINKGO_NODE.exec(node.field("function")?.text() ?? "")?.[1];
  const decorators = argumentsOf(node)
    .filter((operand) => operand.kind() === "identifier")
    .map((operand) => operand.text());
  if (prefix === "F" || decorators.includes("Focus")) return [{ kind: "focus", node }];
  return prefix || decorators.includes("Pending") ? [{ kind: "skip", node }] : [];
}

function marksIn(scope: SgNode): TestMarker[] {
  if (!scope.text().includes("Skip")) return [];
  return callsTo(scope, /^([\w.()]+\.)?Skip(f|Now)?$/)
    .filter((call) => isSkip(call) && !isPlaceholder(call, scope))
    .map((node) => ({ kind: "skip", node, condition: caseAround(node), subtest: subtestAround(node) }));
}

function subtestAround(skip: SgNode): TestMarker["subtest"] {
  const call = enclosing(skip, "func_literal").at(-1)?.parent()?.parent();
  const title = call && /^\w+\.Run\(\s*("[^"]*"),/.exec(call.text())?.[1];
  return call && title ? { title, line: lineOf(call), endLine: endLineOf(call) } : undefined;
}

/** A skipped subtest that checks nothing takes nothing from its parent. */
function isPlaceholder(skip: SgNode, scope: SgNode): boolean {
  const subtest = enclosing(skip, "func_literal").at(-1);
  const isInside = subtest !== undefined && startOf(subtest) > startOf(scope);
  return isInside && assertionsIn(subtest).length === 0;
}

/** Iterators and readers have a `Skip` too, but theirs takes a count. */
function isSkip(call: SgNode): boolean {
  const isOnTest = /^(t|tb|tt|b|f|\w+\.T\(\))\./.test(call.text());
  return isOnTest || /^[\w.]*Skip(Now\(|f?\(\s*")/.test(call.text());
}

/** A local function that hides the package's own, and the patches of gomonkey and its kin. */
function mocksIn(scope: SgNode): MockedName[] {
  const patches = callsTo(scope, /\.(ApplyFunc(Return)?|Patch|Mock)$/).map((node) => ({
    node,
    target: argumentsOf(node)[0]?.text() ?? "",
    isLocal: true,
  }));
  const standIns = findCode(scope, ["short_var_declaration", "assignment_statement"], /^\w+ :?= func\(/).map(
    (node) => ({ node, target: node.field("left")?.text() ?? "", isLocal: true }),
  );
  return [...patches, ...standIns];
}

function callsTo(scope: SgNode, callee: RegExp): SgNode[] {
  return findKinds(scope, ["call_expression"]).filter((call) =>
    callee.test(call.field("function")?.text() ?? ""),
  );
}
