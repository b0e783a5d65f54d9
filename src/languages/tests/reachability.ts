// Whether a statement is reached, and whether its failure is heard.
import type { SgNode } from "@ast-grep/napi";
import { endOf, findKinds, kindOf, startOf } from "../nodes.ts";
import type { ParsedFile } from "../parse.ts";
import { truthOf } from "./conditions.ts";
import type { ControlFlowKinds } from "./dialect.ts";
import { isTautology, normalizeAssertion } from "./normalized-assertions.ts";
import { tokensOf } from "./tokens.ts";

export interface Reachability {
  /** What must be true to get here, innermost first. */
  conditions: string[];
  isCaught: boolean;
}

/** What follows a `return`, to the end of its block, runs only if `unless` holds. */
interface EarlyExit {
  from: number;
  unless: string;
}

const WRAPPERS = ["expression_statement", "else_clause", "statement_list"];
/** A handler that stores the error or hands it on may yet fail the test. */
const PASSES_ON =
  /\b(done|finish|reject|fail\w*|push|append|add|next|callback|cb)\s*\(|[^=!<>]=\s*(e|err|error|exc?|true|false)\b/i;
const REPORTS_FAILURE =
  /^(return )?((done|cb|callback|next|reject)\((e|err\w*|new \w*Error)\b|(\w+\.)?(fail|Fail|Errorf?)\()/;
const EMPTY = /^(\[\]|\(\)|\{\}|range\(0\)|0\.\.0)$/;

const exitsByFile = new WeakMap<ParsedFile, Map<number, EarlyExit[]>>();

/** How control gets from the start of `scope` to `node`. */
export function reachabilityOf(node: SgNode, scope: SgNode, parsed: ParsedFile): Reachability {
  const reach: Reachability = { conditions: [], isCaught: false };
  const flow = parsed.language.testDialect?.flow;
  if (!flow) return reach;
  const start = startOf(node);
  const exits: string[] = [];
  const last = scope.id();
  for (
    let inner = node, outer = node.parent();
    outer && inner.id() !== last;
    inner = outer, outer = outer.parent()
  ) {
    const condition = conditionOn(inner, outer, flow);
    if (condition) reach.conditions.push(condition);
    for (const { from, unless } of earlyExitsOf(parsed, flow).get(outer.id()) ?? []) {
      if (from <= start) exits.push(unless);
    }
    reach.isCaught ||= swallows(outer, inner, parsed) || (flow.discards?.(outer, inner) ?? false);
  }
  return { ...reach, conditions: [...reach.conditions, ...exits] };
}

export function isImpossible(condition: string, { language }: ParsedFile): boolean {
  return truthOf(tokensOf(condition, language.commentSyntax)) === false;
}

/** What must hold for `outer` to run its child `inner`, if it is a branch or a loop that cannot start. */
export function conditionOn(inner: SgNode, outer: SgNode, flow: ControlFlowKinds): string | undefined {
  const kind = kindOf(outer);
  const is = (field: string): boolean => outer.field(field)?.id() === inner.id();
  const header = flow.loops[kind];
  if (header) {
    const text = outer.field(header)?.text().replace(/\s/g, "") ?? "";
    return !is(header) && (EMPTY.test(text) || /^\(?(false|False|0)\)?$/.test(text)) ? "false" : undefined;
  }
  if (kind === "binary_expression" && is("right")) {
    const left = outer.field("left")?.text();
    return { "&&": left, "||": `!(${left})` }[outer.field("operator")?.text() ?? ""];
  }
  const condition = flow.branches.includes(kind) ? outer.field("condition")?.text() : undefined;
  if (condition === undefined) return undefined;
  if (is("consequence")) return condition;
  return is("alternative") || inner.kind() === "else_clause" ? `!(${condition})` : undefined;
}

function earlyExitsOf(parsed: ParsedFile, flow: ControlFlowKinds): Map<number, EarlyExit[]> {
  const known = exitsByFile.get(parsed);
  if (known) return known;
  const byBlock = new Map<number, EarlyExit[]>();
  const transparent = new Set([...flow.blocks, ...flow.branches, ...WRAPPERS]);
  for (const exit of findKinds(parsed.root, flow.exits)) {
    const conditions: string[] = [];
    let inner = exit;
    for (let outer = exit.parent(); outer && transparent.has(kindOf(outer)); outer = outer.parent()) {
      const condition = conditionOn(inner, outer, flow);
      if (condition) conditions.push(`(${condition})`);
      inner = outer;
    }
    if (conditions.length > 0 && failsTest(exit)) continue;
    const shadow = { from: endOf(exit), unless: `!(${conditions.join(" && ") || "true"})` };
    byBlock.set(inner.id(), [...(byBlock.get(inner.id()) ?? []), shadow]);
  }
  exitsByFile.set(parsed, byBlock);
  return byBlock;
}

/** Leaving with an error, or just after reporting one, hides nothing. */
function failsTest(exit: SgNode): boolean {
  const [code, previous] = [exit.text(), exit.prev()];
  const before = previous?.isNamed() ? previous : previous?.prev();
  return (
    /^return (err\b|Err\()/.test(code) ||
    [code, before?.text() ?? ""].some((text) => REPORTS_FAILURE.test(text))
  );
}

function swallows(outer: SgNode, inner: SgNode, { language }: ParsedFile): boolean {
  const dialect = language.testDialect;
  const catching = dialect?.flow?.catching;
  if (!catching?.tries.includes(kindOf(outer)) || outer.field("body")?.id() !== inner.id()) return false;
  // A `return` in `finally` takes the place of whatever was thrown.
  const last = outer.children().at(-1);
  if (last?.is("finally_clause") && /^finally[\s:{]+return\b/.test(last.text())) return true;
  const handler = outer
    .children()
    .find((child) => catching.handlers.includes(kindOf(child)) && catching.catchesFailure(child));
  if (!handler || PASSES_ON.test(tokensOf(handler.text(), language.commentSyntax).join(" "))) return false;
  const claims = (dialect?.assertionsIn?.(handler) ?? []).flatMap((stated) =>
    normalizeAssertion(stated, language),
  );
  return findKinds(handler, catching.throws).length === 0 && claims.every(isTautology);
}
