// Probes tell which way a call went through a function, so that the search can favour the calls that reach a change.
import type { SgNode } from "@ast-grep/napi";
import { groupBy } from "../../core/lists.ts";
import type { LanguageId } from "../../languages/language.ts";
import { endLineOf, endOf, findKinds, kindOf, lineOf, partsOf, startOf } from "../../languages/nodes.ts";
import { applyWraps, wrapOf } from "../../languages/wraps.ts";
import { PROBE } from "../harness/calls/protocol.ts";
import type { FileEdits } from "../session.ts";
import type { Entry } from "./backend.ts";

interface ProbeSyntax {
  /** The kinds of node that choose a branch, and those that compute a value, each with the place of that expression. */
  conditions: Record<string, string | number>;
  values: Record<string, string | number>;
  /** The kind of node of `a && b`. */
  logical: string;
}

/** For the languages whose replayers hear probes. The others would have to be compiled once more. */
const SYNTAX: Partial<Record<LanguageId, ProbeSyntax>> = {
  javascript: {
    conditions: {
      if_statement: "condition",
      while_statement: "condition",
      ternary_expression: "condition",
      switch_case: "value",
    },
    values: {
      return_statement: 0,
      throw_statement: 0,
      expression_statement: 0,
      variable_declarator: "value",
      arrow_function: "body",
    },
    logical: "binary_expression",
  },
  python: {
    conditions: {
      if_statement: "condition",
      elif_clause: "condition",
      while_statement: "condition",
      conditional_expression: 1,
    },
    values: {
      return_statement: 0,
      raise_statement: 0,
      for_statement: "right",
      expression_statement: 0,
      assignment: "right",
      augmented_assignment: "right",
    },
    logical: "boolean_operator",
  },
};
/** A function would lose its name as an argument, and the rest are no expressions. */
const UNWRAPPABLE = /function|^(class|statement_block|(augmented_)?assignment)$/;

/** Some lines of a function. */
export interface Place {
  entry: Entry;
  lines: readonly number[];
}

interface Span {
  file: string;
  start: number;
  end: number;
  replacement?: string;
}

/** A probe on each condition in some functions, and on each value that the given lines of them compute. */
export class Probes {
  readonly #sites: { entry: Entry; node: SgNode }[];

  constructor(places: readonly Place[]) {
    this.#sites = [...groupBy(places, ({ entry }) => entry)].flatMap(([entry, own]) => {
      const lines = own.flatMap((place) => place.lines);
      return sitesIn(entry, lines).map((node) => ({ entry, node }));
    });
  }

  /** The files, with the probes in them. No line moves. */
  edits(): FileEdits {
    const byFile = groupBy(this.#sites.entries(), ([, { entry }]) => entry.file);
    return new Map(
      [...byFile].map(([file, sites]) => {
        const text = sites[0]?.[1].entry.parsed.text ?? "";
        const wraps = sites.map(([id, { node }]) => {
          const gap = /\w/.test(text.charAt(startOf(node) - 1)) ? " " : "";
          return wrapOf(node, `${gap}${PROBE}(${id}, (`, "))");
        });
        return [file, applyWraps(text, wraps)];
      }),
    );
  }

  /** The branches on these lines, as `Outcome` numbers them: two for each probe, for a false value and a true one. */
  branchesAt(places: readonly Place[]): Set<number> {
    return this.#branches(places, (node) => node);
  }

  /** The branches of the conditions that decide whether these lines run. */
  branchesAround(places: readonly Place[]): Set<number> {
    return this.#branches(places, reachOf);
  }

  /** The source of those conditions. */
  guardsOf(places: readonly Place[]): string {
    const guards = this.branchesAround(places);
    return this.#sites.flatMap(({ node }, id) => (guards.has(2 * id) ? node.text() : [])).join("\n");
  }

  /**
   * The branches of which a call takes one if it runs this span: those of the nearest probe around it, or else of all
   * within. Where a probed condition is to be replaced by a constant, only the branch that is lost counts.
   */
  branchesOver({ file, start, end, replacement = "" }: Span): Set<number> {
    const spans = this.#sites.flatMap(({ entry, node }, id) =>
      entry.file === file ? { id, from: startOf(node), to: endOf(node) } : [],
    );
    const around = spans.filter(({ from, to }) => from <= start && end <= to);
    const [nearest] = around.sort((a, b) => a.to - a.from - (b.to - b.from));
    const forced = /^(true|false)$/i.exec(replacement)?.[0].toLowerCase();
    if (forced && nearest?.from === start && nearest.to === end)
      return new Set([2 * nearest.id + Number(forced === "false")]);
    const chosen = nearest ? [nearest] : spans.filter(({ from, to }) => start <= from && to <= end);
    return new Set(chosen.flatMap(({ id }) => [2 * id, 2 * id + 1]));
  }

  #branches(places: readonly Place[], extentOf: (node: SgNode, entry: Entry) => SgNode): Set<number> {
    return new Set(
      this.#sites.flatMap(({ entry, node }, id) =>
        places.some((place) => place.entry === entry && touches(extentOf(node, entry), place.lines))
          ? [2 * id, 2 * id + 1]
          : [],
      ),
    );
  }
}

/** The whole statement that a condition governs. Any other probe reaches no further than itself. */
function reachOf(node: SgNode, { parsed }: Entry): SgNode {
  const conditions = SYNTAX[parsed.language.family]?.conditions ?? {};
  const choice = node.ancestors().find((outer) => kindOf(outer) in conditions);
  return choice && lineOf(choice) === lineOf(node) ? choice : node;
}

function touches(node: SgNode, lines: readonly number[]): boolean {
  const [first, last] = [lineOf(node), endLineOf(node)];
  return lines.some((line) => first <= line && line <= last);
}

function sitesIn({ parsed, definition: { body } }: Entry, lines: readonly number[]): SgNode[] {
  const syntax = SYNTAX[parsed.language.family];
  if (!syntax || !body) return [];
  const expressionsOf = (places: ProbeSyntax["values"]): SgNode[] =>
    findKinds(body, Object.keys(places)).flatMap((node) => {
      const place = places[kindOf(node)] ?? 0;
      return (typeof place === "string" ? node.field(place) : expressionsIn(node)[place]) ?? [];
    });
  const isLogical = (node: SgNode): boolean =>
    kindOf(node) === syntax.logical && /^(&&|\|\||\?\?|and|or)$/.test(node.field("operator")?.text() ?? "");
  const operands = findKinds(body, [syntax.logical])
    .filter(isLogical)
    .flatMap((node) => [node.field("left") ?? [], node.field("right") ?? []].flat());
  const values = expressionsOf(syntax.values).filter((node) => touches(node, lines));
  return [...expressionsOf(syntax.conditions), ...operands, ...values]
    .map(withoutBrackets)
    .filter((node) => !isLogical(node) && isWrappable(node));
}

function isWrappable(node: SgNode): boolean {
  const isDirective = kindOf(node).endsWith("string") && kindOf(node.parent()) === "expression_statement";
  return !isDirective && !UNWRAPPABLE.test(kindOf(node)) && !node.text().startsWith("super(");
}

function expressionsIn(node: SgNode): SgNode[] {
  return partsOf(node).filter((part) => kindOf(part) !== "line_continuation");
}

function withoutBrackets(node: SgNode): SgNode {
  const [inner] = kindOf(node) === "parenthesized_expression" ? expressionsIn(node) : [];
  return inner ? withoutBrackets(inner) : node;
}
