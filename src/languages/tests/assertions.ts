// The assertions that a test makes, itself or through helpers, and whether each can fail.

import type { SgNode } from "@ast-grep/napi";
import type { FunctionDefinition } from "../functions.ts";
import { kindOf, lineOf, startOf } from "../nodes.ts";
import type { ParsedFile } from "../parse.ts";
import { calleesIn } from "./callees.ts";
import type { ParsedTest, WrittenAssertion } from "./dialect.ts";
import { type LocalVariable, localsOf } from "./locals.ts";
import {
  comparesWithItself,
  isTautology,
  type NormalizedAssertion,
  normalizeAssertion,
} from "./normalized-assertions.ts";
import { conditionOn, isImpossible, type Reachability, reachabilityOf } from "./reachability.ts";
import { type Tokens, tokensOf } from "./tokens.ts";

export interface TestAssertion extends NormalizedAssertion {
  /** In the test's file: for a helper elsewhere, the test's own line. */
  line: number;
  text: string;
  /** The same for assertions that demand the same, however they are spelt. */
  key: string;
  /** What must be true for it to be reached. */
  conditions: string[];
  /** Present when it cannot fail. `why` follows "it". */
  flaw?: { kind: "tautology" | "unreachable" | "caught"; why: string };
}

/** Finds a function of another file by its name. */
export type FindHelper = (name: string) => { definition: FunctionDefinition; parsed: ParsedFile } | undefined;

const MAX_HELPERS = 20;
const ASSERTING_NAME = /^_*(assert|expect|verify|check|ensure|must|should|require)[A-Z_]/;
/** A function that is a property or is decorated is called by whoever it is handed to. */
const PLAIN_HOLDERS = ["variable_declarator", "let_declaration", "statement_block", "block"];

/** A test's assertions, and the tokens of its body and of the helpers that it calls. */
export function assertionsOf(
  test: ParsedTest,
  home: ParsedFile,
  findHelper: FindHelper,
): { assertions: TestAssertion[]; tokens: Tokens } {
  const scopes = test.body
    ? [{ scope: test.body, parsed: home, via: undefined as TestAssertion["flaw"] }]
    : [];
  const seen = new Set<FunctionDefinition | string>();
  const [assertions, texts]: [TestAssertion[][], Tokens[]] = [[], []];
  for (const { scope, parsed, via } of scopes) {
    const tokens = tokensOf(scope.text(), parsed.language.commentSyntax);
    const own = assertionsIn(scope, tokens, parsed);
    texts.push(tokens);
    assertions.push(
      own.map((found) => ({
        ...found,
        flaw: found.flaw ?? via,
        line: parsed === home ? found.line : test.line,
      })),
    );
    for (const { name, local } of calleesIn(tokens, parsed, test)) {
      const helper = local ? { definition: local, parsed } : findHelper(name);
      if (seen.has(helper?.definition ?? name) || scopes.length > MAX_HELPERS) continue;
      seen.add(helper?.definition ?? name);
      const body = helper?.definition.body;
      const isInside =
        local !== undefined && parsed === home && test.line <= local.line && local.endLine <= test.endLine;
      if (isInside || (helper && isProduct(helper)) || (!body && !ASSERTING_NAME.test(name))) continue;
      const flaw = via ?? flawOfCalls(name, scope, parsed);
      if (helper && body) scopes.push({ scope: body, parsed: helper.parsed, via: flaw });
      else if (!own.some(({ text }) => text.includes(name)))
        assertions.push([unseenHelper(name, test, flaw)]);
    }
  }
  return { assertions: assertions.flat(), tokens: texts.flat() };
}

/** A helper that cannot be read here is taken at its name. */
function isProduct({ definition, parsed }: NonNullable<ReturnType<FindHelper>>): boolean {
  return parsed.language.testDialect?.isProduct?.(definition.node, parsed.text) ?? false;
}

function unseenHelper(name: string, { line }: ParsedTest, flaw: TestAssertion["flaw"]): TestAssertion {
  return {
    demand: "other",
    actual: [name],
    expected: [],
    negated: false,
    line,
    text: `${name}(…)`,
    key: name,
    conditions: [],
    flaw,
  };
}

function flawOfCalls(name: string, scope: SgNode, parsed: ParsedFile): TestAssertion["flaw"] {
  const kinds = parsed.language.kinds.identifiers.map((kind) => ({ kind }));
  const uses = scope.findAll({ rule: { any: kinds, regex: `^${name.replaceAll("$", "\\$")}$` } });
  const flaws = uses.map((use) => flawOnTheWay(reachabilityOf(use, scope, parsed), parsed));
  return flaws.includes(undefined) ? undefined : flaws[0];
}

function flawOnTheWay({ conditions, isCaught }: Reachability, parsed: ParsedFile): TestAssertion["flaw"] {
  if (conditions.some((condition) => isImpossible(condition, parsed)))
    return { kind: "unreachable", why: "is never reached" };
  return isCaught ? { kind: "caught", why: "has its failure caught and discarded" } : undefined;
}

function assertionsIn(scope: SgNode, tokens: Tokens, parsed: ParsedFile): TestAssertion[] {
  const { language } = parsed;
  const stated = language.testDialect?.assertionsIn?.(scope) ?? [];
  const locals = stated.length > 0 ? localsOf(scope, language) : new Map<string, LocalVariable>();
  return stated.flatMap((written) => {
    const { node, ...said } = written.demand === "fail" ? withItsCondition(written, scope, parsed) : written;
    const reach = reachabilityOf(node, scope, parsed);
    const inert =
      said.inert ??
      (isNeverCalled(node, scope, tokens, parsed) ? "is in a function that is never called" : undefined);
    const flaw: TestAssertion["flaw"] = inert
      ? { kind: "unreachable", why: inert }
      : flawOnTheWay(reach, parsed);
    const line = lineOf(node);
    return normalizeAssertion(said, language).map((plain): TestAssertion => {
      const claim = resolve(plain, locals, line);
      const { demand, negated, actual, expected, tolerance } = claim;
      return {
        ...claim,
        line,
        text: node.text(),
        key: [demand, negated, ...actual, "→", ...expected, tolerance].join(" "),
        conditions: reach.conditions,
        flaw:
          flaw ??
          (isTautology(claim) ? { kind: "tautology", why: "holds whatever the code does" } : undefined),
      };
    });
  });
}

/** `if (bad) fail()` asserts that `bad` is false. */
function withItsCondition(
  stated: WrittenAssertion,
  scope: SgNode,
  { language }: ParsedFile,
): WrittenAssertion {
  const flow = language.testDialect?.flow;
  let inner = stated.node;
  for (
    let outer = inner.parent();
    flow && outer && inner.id() !== scope.id();
    inner = outer, outer = outer.parent()
  ) {
    const condition = conditionOn(inner, outer, flow);
    if (condition) return { ...stated, node: outer, demand: "true", actual: condition, negated: true };
  }
  return stated;
}

function isNeverCalled(node: SgNode, scope: SgNode, tokens: Tokens, parsed: ParsedFile): boolean {
  if (!tokens.some((token) => /^(=>|->|function|def|func|fn|lambda|\|\|?)$/.test(token))) return false;
  const kinds = parsed.language.kinds.functions;
  const holder = node.ancestors().find((outer) => outer.id() === scope.id() || kinds.includes(kindOf(outer)));
  const parent = holder?.parent();
  if (!holder || !parent || startOf(holder) <= startOf(scope)) return false;
  if (parent.kind() === "expression_statement") return true;
  if (!PLAIN_HOLDERS.includes(kindOf(parent)) || parent.parent()?.kind() === "class_definition") return false;
  const name = (holder.field("name") ?? parent.field("name") ?? parent.field("pattern"))?.text();
  return name !== undefined && tokens.indexOf(name) === tokens.lastIndexOf(name);
}

/** Puts the values of variables in their place, so that naming a result changes nothing. */
function resolve(
  claim: NormalizedAssertion,
  locals: ReadonlyMap<string, LocalVariable>,
  line: number,
): NormalizedAssertion {
  const used = [claim.actual, claim.expected].map((side) =>
    side.length === 1 ? locals.get(side[0] ?? "") : undefined,
  );
  const resolved = {
    ...claim,
    actual: used[0]?.value ?? claim.actual,
    expected: used[1]?.value ?? claim.expected,
  };
  // A value that was noted earlier, and is compared after something has been done, is not compared with itself.
  const distances = used.flatMap((local) => (local ? [line - local.line] : []));
  const isSnapshot =
    comparesWithItself(resolved) && !comparesWithItself(claim) && Math.max(...distances) > distances.length;
  return isSnapshot ? claim : resolved;
}
