import fs from "node:fs/promises";
import path from "node:path";
import type { SgNode } from "@ast-grep/napi";
import type { Mutant } from "../../../../../core/mutation/mutant.ts";
import { parseWith } from "../../../../../languages/grammars.ts";
import { languageOf } from "../../../../../languages/index.ts";
import { withoutTypeChecks } from "../../../../../languages/javascript/type-checks.ts";
import { findKinds, kindOf } from "../../../../../languages/nodes.ts";
import { applyWraps, type TextWrap, wrapOf } from "../../../../../languages/wraps.ts";
import type { MutantBatch } from "../../../strategy.ts";
import { loopCounters, oneLine } from "./edits.ts";
import { IS_ON, prelude } from "./prelude.ts";

/** Writes the instrumented files, and returns the mutants that are in them. `trail` is as for `instrument`. */
export async function writeInstrumented(
  { lines, texts, workspace }: MutantBatch,
  trail: string,
): Promise<Mutant[]> {
  const all: Mutant[] = [];
  for (const [file, original] of texts) {
    const mutants = lines.flat().filter((mutant) => mutant.file === file);
    const { text, switched } = instrument(file, original, mutants, trail);
    if (switched.length === 0) continue;
    await fs.writeFile(
      path.join(workspace.root, file),
      `${text}${IS_ON}(${loadMarkerOf(file, switched)});\n`,
    );
    all.push(...switched);
  }
  return all;
}

/** The id of a switch that no mutant has. A file passes it as it loads, which proves that the tests use this copy. */
export function loadMarkerOf(file: string, switched: readonly Mutant[]): number {
  return -(switched.find((mutant) => mutant.file === file)?.id ?? 0);
}

export interface InstrumentedFile {
  text: string;
  /** The mutants that were compiled in. The others can only be tried by editing the file. */
  switched: Mutant[];
}

type Parse = (text: string) => SgNode;

const SCRIPT_GRAMMARS = ["JavaScript", "TypeScript", "Tsx"];

/**
 * Compiles a file's mutants into it, each behind a switch, and keeps its line numbers.
 *
 * @param trail A file. Where the code runs with no switchboard, as in a child process or a worker thread, it
 * appends the id of each mutant that it reaches, one to a line, with the test file if it knows that.
 */
export function instrument(
  path: string,
  text: string,
  mutants: readonly Mutant[],
  trail?: string,
): InstrumentedFile {
  const grammar = languageOf(path, text)?.grammar;
  if (!grammar || !SCRIPT_GRAMMARS.includes(grammar)) return { text, switched: [] };
  const parse: Parse = (source) => parseWith(grammar, source);
  const root = parse(text);

  const switches = mutants.flatMap((mutant) => {
    const node = switchableNode(root, mutant);
    const code = node && replacementCode(mutant, parse);
    return node && code !== undefined ? { mutant, wrap: switchAt(node, mutant, code) } : [];
  });
  if (switches.length === 0) return { text, switched: [] };

  const body = applyWraps(text, [...loopCounters(root), ...switches.map(({ wrap }) => wrap)]);
  const unchecked = grammar === "JavaScript" ? body : withoutTypeChecks(body, parse(body));
  return { text: unchecked + prelude(trail), switched: switches.map(({ mutant }) => mutant) };
}

function switchAt(node: SgNode, { id, site }: Mutant, code: string): TextWrap {
  if (site === "statement") return wrapOf(node, `{if (${IS_ON}(${id})) ${code} else {`, "}}");
  return wrapOf(node, `${opensStatement(node) ? "void 0, " : ""}(${IS_ON}(${id}) ? ${code} : (`, "))");
}

/** The replacement in brackets or braces, on one line, with its loops counted. Undefined if it does not parse. */
function replacementCode({ site, replacement }: Mutant, parse: Parse): string | undefined {
  const source = site === "statement" ? `{${replacement}\n}` : `(${replacement}\n)`;
  const root = parse(source);
  if (findKinds(root, ["ERROR"]).length > 0) return undefined;
  return oneLine(parse(applyWraps(source, loopCounters(root)))).replace(/;$/, "");
}

/** In a block of its own a declaration is out of scope, and in a conditional a function loses its name. */
const UNWRAPPABLE = /declaration$|^(import|export)_statement$|^(arrow_function|function_expression|class)$/;
/** Where the compiler wants a constant. */
const COMPILE_TIME = /^(enum_declaration|literal_type|type_annotation|ambient_declaration|import_statement)$/;
const REFERENCE = /^(member|subscript)_expression$/;
const LINK = /^(member|subscript|call|non_null)_expression$/;
/** TypeScript wants `super()` directly in the constructor, and a directive must come first in its body. */
const PINNED = /^(\{\s*)?["']use |\bsuper\s*\(/;

/** The node at a mutant's site, if wrapping it in a switch leaves the unmutated code's meaning as it is. */
function switchableNode(root: SgNode, mutant: Mutant): SgNode | undefined {
  const found = mutant.site === "other" ? undefined : nodeAt(root, mutant.start, mutant.end);
  // With no semicolon, a statement has the same range as its expression.
  const node =
    mutant.site === "expression" && kindOf(found) === "expression_statement" ? found?.child(0) : found;
  if (!node || UNWRAPPABLE.test(kindOf(node))) return undefined;
  if (node.ancestors().some((ancestor) => COMPILE_TIME.test(kindOf(ancestor)))) return undefined;
  if (mutant.site === "expression") return isValue(node) ? node : undefined;
  return kindOf(node.parent()) === "labeled_statement" || PINNED.test(node.text()) ? undefined : node;
}

/** Whether a bracket put before the node could continue the line above, in code without semicolons. */
function opensStatement(node: SgNode): boolean {
  const statement = node.ancestors().find((ancestor) => kindOf(ancestor) === "expression_statement");
  return statement?.range().start.index === node.range().start.index;
}

/** The outermost node below the root with exactly this range. */
function nodeAt(parent: SgNode, start: number, end: number): SgNode | undefined {
  for (const child of parent.children()) {
    const range = child.range();
    if (range.start.index > start || range.end.index < end) continue;
    return range.start.index === start && range.end.index === end ? child : nodeAt(child, start, end);
  }
  return undefined;
}

/** Whether only the node's value matters: it is not assigned to, a method being called, or part of a `?.` chain. */
function isValue(node: SgNode): boolean {
  const parent = node.parent();
  const kind = kindOf(parent);
  const isFirst = parent?.child(0)?.id() === node.id();
  if (/^(spread_element|shorthand_property_identifier|property_identifier)$/.test(kindOf(node))) return false;
  if (kind === "update_expression" || kind === "jsx_attribute") return false;
  if (kind === "unary_expression") {
    const operator = parent?.child(0)?.text();
    return operator !== "delete" && !(operator === "typeof" && kindOf(node) === "identifier");
  }
  if (!isFirst) return !(kind === "call_expression" && kindOf(node) === "template_string");
  if (/assignment_expression$|^pair$|_pattern$/.test(kind)) return false;
  if (kind === "call_expression" && REFERENCE.test(kindOf(node))) return false;
  return !(LINK.test(kind) && LINK.test(kindOf(node)) && node.text().includes("?."));
}
