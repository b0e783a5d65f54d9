import type { SgNode } from "@ast-grep/napi";
import type { ChangedFile } from "../../core/change.ts";
import type { Mutant } from "../../core/mutation/mutant.ts";
import type { LanguageId } from "../language.ts";
import { endLineOf, endOf, kindOf, lineOf, startOf } from "../nodes.ts";
import { type ParsedFile, parse } from "../parse.ts";
import {
  type FileToMutate,
  isTooLong,
  type MutationOperator,
  type NodeEdit,
  OPERATOR_PRIORITY,
} from "./edit.ts";
import { isExempt } from "./exempt.ts";
import { isMessage } from "./messages.ts";
import { oldCodeEdits } from "./old-code.ts";
import { arithmetic, boundaries } from "./operators/arithmetic.ts";
import { oppositeMethods, optionalChains, swappedArguments } from "./operators/calls.ts";
import { conditions, equalities, guards, truthValues } from "./operators/conditions.ts";
import { fallbacks } from "./operators/fallbacks.ts";
import { blocks, cases, throws } from "./operators/javascript/blocks.ts";
import { collections, refinements, signs, texts, truthFallbacks } from "./operators/javascript/values.ts";
import { literals } from "./operators/literals.ts";
import { runningValues, skips } from "./operators/loops.ts";
import { patterns } from "./operators/patterns.ts";
import { firstValues, keywordArguments, textRefinements } from "./operators/python.ts";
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
  patterns,
  oppositeMethods,
  optionalChains,
  swappedArguments,
];

/** These would often not compile where types are checked first. */
const JAVASCRIPT_OPERATORS: readonly MutationOperator[] = [
  ...OPERATORS,
  guards,
  texts,
  collections,
  refinements,
  signs,
  truthFallbacks,
  blocks,
  throws,
  cases,
  runningValues,
];

const OWN_OPERATORS: Partial<Record<LanguageId, readonly MutationOperator[]>> = {
  javascript: JAVASCRIPT_OPERATORS,
  typescript: JAVASCRIPT_OPERATORS,
  python: [...OPERATORS, keywordArguments, textRefinements, firstValues, runningValues, skips],
  shell: [shell],
};

/** The mutants of some lines of a file, by line, and within a line in the order of their operators' priority. */
export function mutantsOf(
  parsed: ParsedFile,
  path: string,
  lines: ReadonlySet<number>,
): Omit<Mutant, "id">[] {
  const syntax = parsed.language.mutationSyntax;
  if (!syntax) return [];
  const source = { ...parsed, syntax };
  const operators = OWN_OPERATORS[parsed.language.id] ?? OPERATORS;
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

/** The mutants that put a file's old code back. A true refactoring makes them equivalent. */
export function oldCodeMutantsOf(file: ChangedFile, lines: ReadonlySet<number>): Omit<Mutant, "id">[] {
  const [old, parsed] = [file.before, file.after].map((version) => version && parse(version));
  const syntax = parsed?.language.mutationSyntax;
  if (!old || !parsed || !syntax || old.language !== parsed.language || parsed.language.id === "shell")
    return [];
  const source = { ...parsed, syntax };
  return oldCodeEdits(file.hunks, { ...old, syntax }, source).flatMap((edit) => {
    const line = [...lines].find((number) => lineOf(edit.node) <= number && number <= endLineOf(edit.node));
    return line === undefined ? [] : { file: file.path, line, ...describe(edit, source) };
  });
}

function describe(edit: NodeEdit, source: FileToMutate): Omit<Mutant, "id" | "file" | "line"> {
  const { node, replacement, operator, missingTest } = edit;
  const [start, end] = [startOf(node), endOf(edit.through ?? node)];
  const site = siteOf(edit, source);
  return {
    start,
    end,
    site,
    original: source.text.slice(start, end),
    replacement,
    operator,
    missingTest,
    ...(edit.skippedBranch && { branchEnd: endOf(edit.skippedBranch) }),
  };
}

/** The nodes that touch the lines and are worth testing, in source order. No recursion: trees can be deep. */
function nodesOn(lines: ReadonlySet<number>, source: FileToMutate): SgNode[] {
  const found: SgNode[] = [];
  const waiting = source.root.namedChildren().reverse();
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (!touches(node, lines) || isExempt(node, source)) continue;
    found.push(node);
    if (source.language.kinds.strings.includes(kindOf(node)) && !holdsLogic(node)) continue;
    for (const child of node.namedChildren().reverse()) waiting.push(child);
  }
  return found;
}

/** A JavaScript template that is no message, and no tag's input. */
function holdsLogic(text: SgNode): boolean {
  return text.kind() === "template_string" && text.parent()?.kind() !== "call_expression" && !isMessage(text);
}

function touches(node: SgNode, lines: ReadonlySet<number>): boolean {
  for (let line = lineOf(node), last = endLineOf(node); line <= last; line++) {
    if (lines.has(line)) return true;
  }
  return false;
}
