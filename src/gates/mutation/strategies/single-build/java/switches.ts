// Writes a file's mutants into it, each behind a switch, and traces compile errors back to them.
import type { SgNode } from "@ast-grep/napi";
import { groupBy } from "../../../../../core/lists.ts";
import type { Mutant } from "../../../../../core/mutation/mutant.ts";
import { wordSet } from "../../../../../core/patterns.ts";
import { childOfKind, endOf, findKinds, kindOf, nameOf, startOf } from "../../../../../languages/nodes.ts";
import { parseText } from "../../../../../languages/parse.ts";
import { declaresConstant } from "./constants.ts";
import { HARNESS_PACKAGE } from "./jvm.ts";

/** `on ? 0 : count` may unbox or widen `count`, so only breaks that keep an expression's type go in a conditional. */
const KEEP_TYPE =
  wordSet(`shift-boundary drop-guard force-condition negate-condition swap-logical swap-arithmetic
  opposite-method change-literal swap-arguments`);
const SIMPLE_STATEMENTS = wordSet("expression_statement return_statement");
const MEMBERS = ["method_declaration", "constructor_declaration", "static_initializer", "field_declaration"];

interface Span {
  start: number;
  end: number;
}

/** The expression or statement that a mutant's switch replaces. */
export interface Switch extends Span {
  mutant: Mutant;
  isStatement: boolean;
}

export interface Placement {
  mutant: Mutant;
  /** Absent if a switch could change the meaning of the code. */
  switch?: Switch;
  /** The constant whose value it changes. */
  constant?: string;
  /** It drops a call, so a `catch` may be left with nothing to catch. That is an error which its switch would hide. */
  mayOrphanCatch: boolean;
}

export function placementOf(mutant: Mutant, root: SgNode): Placement {
  const nodes = nodesAround(root, mutant);
  const constant = nodes.find(declaresConstant);
  const callsIn = (code: string): number => code.split(/[\w>]\s*\(/).length;
  return {
    mutant,
    switch: constant ? undefined : switchFor(mutant, nodes),
    constant: constant && nameOf(constant),
    mayOrphanCatch:
      callsIn(mutant.replacement) < callsIn(mutant.original) &&
      nodes.some((node) => childOfKind(node, "catch_clause")),
  };
}

function switchFor(mutant: Mutant, nodes: readonly SgNode[]): Switch | undefined {
  const { start, end, site, operator } = mutant;
  const [node, parent] = nodes;
  // A pattern's variable would be out of scope after the switch, and a field of the same name could take its place.
  if (
    !node ||
    findKinds(node, ["instanceof_expression"]).some((test) => !test.field("right") || test.field("name"))
  )
    return undefined;
  if (site === "statement") return { mutant, start, end, isStatement: true };
  if (parent && SIMPLE_STATEMENTS.has(kindOf(parent)))
    return { mutant, start: startOf(parent), end: endOf(parent), isStatement: true };
  return site === "expression" && KEEP_TYPE.has(operator)
    ? { mutant, start, end, isStatement: false }
    : undefined;
}

/** The nodes that hold a span, innermost first. */
function nodesAround(root: SgNode, { start, end }: Span): SgNode[] {
  const inner = root.namedChildren().find((child) => startOf(child) <= start && end <= endOf(child));
  return inner ? [...nodesAround(inner, { start, end }), root] : [root];
}

/** A source file with switches in it. */
export class SwitchedSource {
  text = "";
  readonly #original: string;
  /** Where each mutant's code and each whole switch came to lie. An inner span comes before those around it. */
  readonly #spans: (Span & { mutants: Mutant[] })[] = [];

  constructor(original: string, switches: readonly Switch[]) {
    this.#original = original;
    const sorted = switches.toSorted((a, b) => a.start - b.start || b.end - a.end);
    const sites = [...groupBy(sorted, ({ start, end }) => `${start} ${end}`).values()];
    this.#copy({ start: 0, end: original.length }, sites);
  }

  /** The mutants that may have caused an error at an offset: those of the switch, else the member, else the file. */
  suspectsAt(offset: number): Mutant[] {
    const holds = ({ start, end }: Span): boolean => start <= offset && offset < end;
    const nearest = this.#spans.find(holds);
    if (nearest) return nearest.mutants;
    const root = parseText("Switched.java", this.text)?.root;
    const members = (root ? findKinds(root, MEMBERS) : []).map((node) => ({
      start: startOf(node),
      end: endOf(node),
    }));
    const member = members.find(holds);
    const near = this.#spans.filter(({ start, end }) => member && member.start <= start && end <= member.end);
    return [...new Set((near.length > 0 ? near : this.#spans).flatMap(({ mutants }) => mutants))];
  }

  /** Copies a span of the original, and takes from `sites` those that lie in it. */
  #copy({ start, end }: Span, sites: Switch[][]): void {
    let copiedTo = start;
    for (let next = sites[0]?.[0]; next && next.end <= end; next = sites[0]?.[0]) {
      this.text += this.#original.slice(copiedTo, next.start);
      this.#writeSite(next, sites.shift() ?? [], sites);
      copiedTo = next.end;
    }
    this.text += this.#original.slice(copiedTo, end);
  }

  #writeSite(site: Switch, switches: readonly Switch[], sites: Switch[][]): void {
    const mutants = switches.map(({ mutant }) => mutant);
    const siteStart = this.text.length;
    this.text += site.isStatement ? "{ " : "(";
    for (const mutant of mutants) {
      const on = `${HARNESS_PACKAGE}.Switch.on(${mutant.id})`;
      const before = this.#original.slice(site.start, mutant.start);
      const code = before + mutant.replacement + this.#original.slice(mutant.end, site.end);
      const start = this.text.length;
      this.text += site.isStatement ? `if (${on}) { ${code} } else ` : `${on} ? (${code}) : `;
      this.#spans.push({ start, end: this.text.length, mutants: [mutant] });
    }
    this.#copy(site, sites);
    this.text += site.isStatement ? " }" : ")";
    this.#spans.push({ start: siteStart, end: this.text.length, mutants });
  }
}
