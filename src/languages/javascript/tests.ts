// vitest, jest, mocha, node:test, tape, ava and Playwright.
import type { SgNode } from "@ast-grep/napi";
import { endOf, findKinds, kindOf, nameOf, type SyntaxTree, startOf } from "../nodes.ts";
import type { DeclaredTest, MockedName, TestDialect, TestMarker } from "../tests/dialect.ts";
import { unquote } from "../tests/tokens.ts";
import { assertionsIn, discards } from "./assertions.ts";
import { argumentsOf, type CallChain, callsTo, chainOf, isFunction } from "./calls.ts";

const DECLARING =
  "^[xf]?(it|test|specify|describe|context|suite|tape)\\b|^((it|test)[A-Z]\\w*|[a-z]\\w*Test)\\s*\\(\\s*['\"`]";
const CHOOSING = "^\\([^?]*\\?\\s*x?(it|test|describe)\\b";
const SUITE = /^[xf]?(describe|context|suite)$/;
const HOOK = /^(before|after)(Each|All)?$/;
const MARKS: Record<string, TestMarker["kind"]> = {
  skip: "skip",
  todo: "skip",
  fixme: "skip",
  skipIf: "skip",
  only: "focus",
  fails: "expected-failure",
  failing: "expected-failure",
  fail: "expected-failure",
};
const MODIFIERS = new Set([
  ...Object.keys(MARKS),
  ..."runIf each for concurrent sequential serial parallel shuffle describe cb".split(" "),
]);

interface Block extends DeclaredTest {
  isSuite: boolean;
  end: number;
}

function tests(parsed: SyntaxTree): DeclaredTest[] {
  const { root } = parsed;
  const aliases = aliasesIn(parsed);
  const openings = [DECLARING, CHOOSING, ...[...aliases.keys()].map((name) => `^${name}\\b`)];
  const found: DeclaredTest[] = [];
  const open: Block[] = [];
  const ambient = suiteWideSkips(root);
  for (const node of callsTo(root, openings.join("|"))) {
    const block = blockOf(node, aliases);
    if (!block) continue;
    const start = startOf(node);
    while ((open.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= start) open.pop();
    const { name, body, isSuite } = block;
    if (!isSuite) {
      const inherited = ambient.filter(({ from, to }) => from <= start && start < to).map(({ mark }) => mark);
      found.push({
        name,
        node,
        body,
        suites: open.map((outer) => outer.name),
        marks: [...open.flatMap((outer) => outer.marks), ...block.marks, ...inherited],
        tables: [...open, block].flatMap((outer) => outer.tables ?? []),
      });
    }
    open.push(block);
  }
  return found;
}

function blockOf(node: SgNode, aliases: ReadonlyMap<string, SkipAlias>): Block | undefined {
  const written = chainOf(node);
  const callee = written[0]?.name ?? "";
  const alias = callee.startsWith("(") ? aliasOf(node.field("function")) : aliases.get(callee);
  const chain = alias ? [{ name: alias.name }, ...written.slice(1)] : written;
  const [head, ...modifiers] = chain;
  const given = argumentsOf(node);
  const [title] = given;
  if (!head || !title || !modifiers.every(({ name }) => MODIFIERS.has(name))) return undefined;
  // `it.each(rows)` is only the first half of a declaration.
  if (node.parent()?.field("function")?.id() === node.id() || node.parent()?.kind() === "member_expression")
    return undefined;
  const callback = given.findLast(isFunction);
  const isTitled = /string/.test(kindOf(title));
  // `testRoute("/a", 200)` is a helper. With a callback it declares a test.
  if (!callback && (!isTitled || /[A-Z]/.test(head.name))) return undefined;
  const reference = given.slice(1).findLast((argument) => !/^(object|number)$/.test(kindOf(argument)));
  const body = callback?.field("body") ?? reference;
  const marks = [...marksOf(chain, node), ...given.flatMap(optionMarks), ...(alias ? [alias.skip] : [])];
  return {
    name: titleOf(title),
    node,
    body,
    suites: [],
    marks: body ? marks : [...marks, { kind: "skip", node }],
    tables: [
      ...chain.flatMap(({ name, given }) =>
        name === "each" || name === "for" ? (given?.slice(0, 1) ?? []) : [],
      ),
      ...loopAround(node),
    ],
    isSuite: chain.some(({ name }) => SUITE.test(name)),
    end: endOf(node),
  };
}

function titleOf(title: SgNode): string {
  if (isFunction(title)) return "(unnamed)";
  return kindOf(title).includes("string") ? unquote(title.text()) : title.text();
}

function marksOf(chain: CallChain, node: SgNode): TestMarker[] {
  return chain.flatMap(({ name, given }, index): TestMarker[] => {
    if (index === 0) {
      if (/^(x|skip|disabled|ignored|pending|todo)/.test(name)) return [{ kind: "skip", node }];
      return name.startsWith("f") && !name.endsWith("Test") ? [{ kind: "focus", node }] : [];
    }
    const condition = given?.[0]?.text();
    if (name === "runIf") return [{ kind: "skip", node, condition: `!(${condition})` }];
    const kind = MARKS[name];
    return kind ? [{ kind, node, condition: name === "skipIf" ? condition : undefined }] : [];
  });
}

/** `{ skip: true }`, as node:test, tape and vitest take it. */
function optionMarks(options: SgNode): TestMarker[] {
  if (options.kind() !== "object") return [];
  return options.namedChildren().flatMap((node) => {
    const name = (node.field("key") ?? node).text().replace(/["']/g, "");
    const kind = Object.hasOwn(MARKS, name) ? MARKS[name] : undefined;
    return kind ? [{ kind, node, condition: (node.field("value") ?? node).text() }] : [];
  });
}

/** The collection of a `for...of` or a `forEach` whose body declares the test. */
function loopAround(call: SgNode): SgNode[] {
  const owner = call.parent()?.parent()?.parent();
  if (owner?.kind() === "for_in_statement") return [owner.field("right") ?? []].flat();
  const callee = owner && isFunction(owner) ? owner.parent()?.parent()?.field("function") : undefined;
  return callee?.field("property")?.text() === "forEach" ? [callee.field("object") ?? []].flat() : [];
}

function marksIn(scope: SgNode): TestMarker[] {
  if (!/skip|todo|fixme|test\.fail|pending/.test(scope.text())) return [];
  return callsTo(
    scope,
    "^((t|ctx|context|this|test|testInfo|test\\.info\\(\\))\\.(skip|todo|fixme)|test\\.fail|skip|pending)\\s*\\(",
  ).flatMap((node) => {
    const given = argumentsOf(node);
    if (given.some(isFunction) || chainOf(node).filter(({ name }) => name !== "info").length > 2) return [];
    const kind = node.text().startsWith("test.fail") ? "expected-failure" : "skip";
    return [{ kind, node, condition: given[0]?.text() }];
  });
}

/** Skips that are called in a hook, or straight in a suite, and so cover every test of that suite. */
function suiteWideSkips(root: SgNode): { mark: TestMarker; from: number; to: number }[] {
  return marksIn(root).flatMap((mark) => {
    const around = mark.node.ancestors();
    const [inner, outer] = around.filter((node) => node.kind() === "call_expression");
    const names = inner ? chainOf(inner).map(({ name }) => name) : [];
    const isInHook = names.some((name) => HOOK.test(name));
    if (inner ? !isInHook && !names.some((name) => SUITE.test(name)) : around.some(isFunction)) return [];
    const { start, end } = ((isInHook ? outer : inner) ?? root).range();
    const condition = around
      .find((node) => node.kind() === "if_statement")
      ?.field("condition")
      ?.text();
    return [{ mark: { ...mark, condition: mark.condition ?? condition }, from: start.index, to: end.index }];
  });
}

function mocksIn(scope: SgNode): MockedName[] {
  if (!/\b(vi|jest|sinon|mock)\.|= (async|function|\(|\w+ =>)/.test(scope.text())) return [];
  const replacing =
    "^(vi|jest|sinon|(t\\.)?mock)\\.(mock|doMock|module|unstable_mockModule|spyOn|stub|replace|method)\\s*\\(";
  const replaced = callsTo(scope, replacing).flatMap((node) => {
    const chain = chainOf(node);
    const given = (chain.find((link) => link.given)?.given ?? []).map((argument) => argument.text());
    const [first = "", second = ""] = given.map((text) => text.replace(/^import\(|\)$|["'`]/g, ""));
    if (first.startsWith("."))
      return /importActual|requireActual|importOriginal|spy: true/.test(node.text())
        ? []
        : [{ node, target: first }];
    const isSpy =
      /spyOn|method/.test(node.text()) &&
      given.length < 3 &&
      !chain.some(({ name }) => /^mock[IR]/.test(name));
    return isSpy ? [] : [{ node, target: `${first}.${second}` }];
  });
  const shadowed = findKinds(scope, ["variable_declarator", "assignment_expression"]).flatMap((node) => {
    const value = node.field("value") ?? node.field("right");
    const target = (node.field("name") ?? node.field("left"))?.text();
    if (!value || !target) return [];
    const isStandIn = isFunction(value) || /^(vi|jest|mock|sinon)\.(fn|stub|fake)\b/.test(value.text());
    return isStandIn && !isOnOwnObject(node, target) ? { node, target } : [];
  });
  return [...replaced, ...shadowed];
}

/** A function that makes an object and never calls the method builds a fake for others. A like name outside is another object. */
function isOnOwnObject(assignment: SgNode, target: string): boolean {
  const owner = /^(\w+)\./.exec(target)?.[1];
  const code = assignment.ancestors().find(isFunction)?.text() ?? "";
  const isDeclared = owner !== undefined && new RegExp(`\\b(const|let) ${owner} =`).test(code);
  return isDeclared && !code.includes(`${target}(`);
}

export const javascriptTests: TestDialect = {
  tests,
  markersIn: marksIn,
  assertionsIn,
  mocksIn,
  flow: {
    blocks: ["statement_block"],
    branches: ["if_statement", "ternary_expression"],
    loops: { for_in_statement: "right", while_statement: "condition" },
    exits: ["return_statement", "continue_statement", "break_statement"],
    lists: ["array"],
    catching: {
      tries: ["try_statement"],
      handlers: ["catch_clause"],
      throws: ["throw_statement"],
      catchesFailure: () => true,
    },
    discards,
  },
};

interface SkipAlias {
  /** What it stands for: `it`, `test` or `describe`. */
  name: string;
  skip: TestMarker;
}

const DECLARER = /^(x?)(it|test|describe)(\.skip)?$/;

function aliasesIn({ root, text }: SyntaxTree): Map<string, SkipAlias> {
  if (!/[=?:]\s*(x(it|test|describe)|(it|test|describe)\.skip)\b/.test(text)) return new Map();
  return new Map(
    findKinds(root, ["variable_declarator"]).flatMap((node): [string, SkipAlias][] => {
      const [name, alias] = [nameOf(node), aliasOf(node.field("value"))];
      return alias && /^\w+$/.test(name) ? [[name, alias]] : [];
    }),
  );
}

function aliasOf(expression: SgNode | null): SkipAlias | undefined {
  const node = expression?.is("parenthesized_expression") ? expression.child(1) : expression;
  if (!node) return undefined;
  const condition = node.field("condition")?.text();
  const branches = condition ? [node.field("consequence"), node.field("alternative")] : [node];
  const declarers = branches.map((branch) => DECLARER.exec(branch?.text() ?? ""));
  const skips = declarers.map((found) => Boolean(found?.[1] || found?.[3]));
  const name = declarers[0]?.[2];
  if (!name || !skips.includes(true)) return undefined;
  if (!skips.includes(false)) return { name, skip: { kind: "skip", node } };
  return { name, skip: { kind: "skip", node, condition: skips[0] ? condition : `!(${condition})` } };
}
