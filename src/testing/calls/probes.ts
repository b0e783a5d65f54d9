// Probes tell which way a call went through a function, so that the search can favour the calls that reach a change.
import type { SgNode } from "@ast-grep/napi";
import { groupBy } from "../../core/lists.ts";
import type { LanguageId } from "../../languages/language.ts";
import { endLineOf, findKinds, kindOf, lineOf, partsOf, startOf } from "../../languages/nodes.ts";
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
    conditions: { if_statement: "condition", while_statement: "condition", ternary_expression: "condition" },
    values: {
      return_statement: 0,
      throw_statement: 0,
      expression_statement: 0,
      variable_declarator: "value",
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
/** A function would lose its name as an argument, a string may be a directive, and the rest are no expressions. */
const UNWRAPPABLE = /function|string$|^(class|(augmented_)?assignment)$/;

/** Some lines of a function. */
export interface Place {
  entry: Entry;
  lines: readonly number[];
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
    return new Set(
      this.#sites.flatMap(({ entry, node }, id) =>
        places.some((place) => place.entry === entry && touches(node, place.lines))
          ? [2 * id, 2 * id + 1]
          : [],
      ),
    );
  }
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
    .filter(
      (node) => !isLogical(node) && !UNWRAPPABLE.test(kindOf(node)) && !node.text().startsWith("super("),
    );
}

function expressionsIn(node: SgNode): SgNode[] {
  return partsOf(node).filter((part) => kindOf(part) !== "line_continuation");
}

function withoutBrackets(node: SgNode): SgNode {
  const [inner] = kindOf(node) === "parenthesized_expression" ? expressionsIn(node) : [];
  return inner ? withoutBrackets(inner) : node;
}
