import type { SgNode } from "@ast-grep/napi";
import type { Mutant } from "../../core/mutation/mutant.ts";
import { endLineOf, kindOf, lineOf } from "../nodes.ts";
import type { ParsedFile } from "../parse.ts";
import {
  type FileToMutate,
  isTooLong,
  type MutationOperator,
  type NodeEdit,
  OPERATOR_PRIORITY,
} from "./edit.ts";
import { isExempt } from "./exempt.ts";
import { arithmetic, boundaries } from "./operators/arithmetic.ts";
import { oppositeMethods, optionalChains, swappedArguments } from "./operators/calls.ts";
import { conditions, equalities, truthValues } from "./operators/conditions.ts";
import { fallbacks } from "./operators/fallbacks.ts";
import { literals } from "./operators/literals.ts";
import { returns } from "./operators/returns.ts";
import { shell } from "./operators/shell.ts";
import { statements } from "./operators/statements.ts";
import { asStatement, joinsLineAbove, siteOf, widenToChain } from "./site.ts";

const OPERATORS: readonly MutationOperator[] = [
  boundaries,
  conditions,
  truthValues,
  equalities,
  fallbacks,
  arithmetic,
  statements,
  returns,
  literals,
  oppositeMethods,
  optionalChains,
  swappedArguments,
];

/** The mutants of some lines of a file, by line, and within a line in the order of their operators' priority. */
export function mutantsOf(
  parsed: ParsedFile,
  path: string,
  lines: ReadonlySet<number>,
): Omit<Mutant, "id">[] {
  const syntax = parsed.language.mutationSyntax;
  if (!syntax) return [];
  const source = { ...parsed, syntax };
  const operators = parsed.language.id === "shell" ? [shell] : OPERATORS;
  const edits = nodesOn(lines, source)
    .flatMap((node) => operators.flatMap((operator) => operator(node, source)))
    .map((edit) => asStatement(widenToChain(edit)))
    .filter((edit) => !isTooLong(edit.node) && !joinsLineAbove(edit))
    .sort(
      (one, other) => OPERATOR_PRIORITY.indexOf(one.operator) - OPERATOR_PRIORITY.indexOf(other.operator),
    );

  const mutants = new Map<string, Omit<Mutant, "id">>();
  for (const edit of edits) {
    const line = [edit.node, edit.focus ?? edit.node].map(lineOf).find((number) => lines.has(number));
    if (line === undefined) continue;
    const mutant = { file: path, line, ...describe(edit, source) };
    const key = `${mutant.start} ${mutant.end} ${mutant.replacement}`;
    if (!mutants.has(key)) mutants.set(key, mutant);
  }
  return [...mutants.values()].sort((one, other) => one.line - other.line);
}

function describe(edit: NodeEdit, source: FileToMutate): Omit<Mutant, "id" | "file" | "line"> {
  const { node, replacement, operator, missingTest } = edit;
  const { start, end } = node.range();
  const site = siteOf(edit, source);
  return {
    start: start.index,
    end: end.index,
    site,
    original: node.text(),
    replacement,
    operator,
    missingTest,
  };
}

/** The nodes that touch the lines and are worth testing, in source order. No recursion: trees can be deep. */
function nodesOn(lines: ReadonlySet<number>, source: FileToMutate): SgNode[] {
  const found: SgNode[] = [];
  const waiting = source.root.namedChildren().reverse();
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (!touches(node, lines) || isExempt(node, source)) continue;
    found.push(node);
    if (source.language.kinds.strings.includes(kindOf(node))) continue;
    for (const child of node.namedChildren().reverse()) waiting.push(child);
  }
  return found;
}

function touches(node: SgNode, lines: ReadonlySet<number>): boolean {
  for (let line = lineOf(node), last = endLineOf(node); line <= last; line++) {
    if (lines.has(line)) return true;
  }
  return false;
}
