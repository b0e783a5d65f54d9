import type { SgNode } from "@ast-grep/napi";
import { clip, squeeze } from "../../core/text.ts";
import { startOf } from "../nodes.ts";
import type { ParsedFile } from "../parse.ts";
import type { MutationSyntax } from "./syntax.ts";

/** The kinds of break, the most telling first: a subtle one that survives names the missing test best. */
export const OPERATOR_PRIORITY = [
  "shift-boundary",
  "drop-guard",
  "force-condition",
  "drop-case",
  "drop-fallback",
  "drop-throw",
  "drop-call",
  "drop-assignment",
  "negate-condition",
  "swap-logical",
  "swap-arithmetic",
  "swap-assignment",
  "end-loop",
  "opposite-method",
  "drop-method",
  "drop-argument",
  "change-pattern",
  "change-literal",
  "empty-collection",
  "change-return",
  "drop-optional",
  "swap-arguments",
  "empty-block",
  "restore-old",
] as const;

/** A longer site cannot be read in a finding. The code within it still gets mutants of its own. */
export function isTooLong(node: SgNode): boolean {
  const { start, end } = node.range();
  return end.index - start.index > 300;
}

/** A break, before it is known to be worth a test run. */
export interface NodeEdit {
  operator: (typeof OPERATOR_PRIORITY)[number];
  node: SgNode;
  replacement: string;
  missingTest: string;
  isStatement?: boolean;
  /** The part that differs, where it may lie on a later line than the node starts on. */
  focus?: SgNode;
  /** A later node that is replaced too, such as the comma after an argument. */
  through?: SgNode;
  /** The branch that then never runs. */
  skippedBranch?: SgNode;
}

export interface FileToMutate extends ParsedFile {
  syntax: MutationSyntax;
}

/** Given every node on the changed lines, it answers for those that it knows how to break. */
export type MutationOperator = (node: SgNode, source: FileToMutate) => NodeEdit[];

/** The text of a node, with one part of it replaced. */
export function withPart(node: SgNode, part: SgNode, replacement: string): string {
  const offset = startOf(node);
  const { start, end } = part.range();
  return node.text().slice(0, start.index - offset) + replacement + node.text().slice(end.index - offset);
}

/** Code, as a sentence quotes it. */
export function quoted(code: SgNode | string): string {
  return `\`${clip(squeeze(typeof code === "string" ? code : code.text()), 60)}\``;
}
