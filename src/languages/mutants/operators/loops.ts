// Breaks that show only when a loop goes round more than once.
import type { SgNode } from "@ast-grep/napi";
import { wordSet } from "../../../core/patterns.ts";
import { startOf } from "../../nodes.ts";
import { type FileToMutate, type NodeEdit, quoted, withPart } from "../edit.ts";
import { assignmentOf, hasKind, isFunction, LOOPS } from "../expressions.ts";
import { isMessage } from "../messages.ts";
import { firstMention } from "../variables.ts";

const LEAVES = wordSet("break_statement return_statement raise_statement throw_statement");

/** `total += price` becomes `total = price`, where `total` is carried from one item to the next. */
export function runningValues(node: SgNode, source: FileToMutate): NodeEdit[] {
  const { left, operator, right } = assignmentOf(node) ?? {};
  if (left?.kind() !== "identifier" || operator?.text() !== "+=" || !right || isMessage(right)) return [];
  const loop = loopOverItemsAround(node);
  const first = firstMention(left, source);
  if (!loop || !first || startOf(first) > startOf(loop)) return [];
  const within = node.ancestors().filter((outer) => startOf(outer) > startOf(loop));
  const isLastRound = within.some((outer) => outer.nextAll().some((next) => hasKind(next, LEAVES)));
  if (isLastRound) return [];
  const missingTest = `No test checks ${quoted(left)} when it already holds something before this line adds to it.`;
  return [{ operator: "swap-assignment", node, replacement: withPart(node, operator, "="), missingTest }];
}

/** `continue` becomes `break`. */
export function skips(node: SgNode): NodeEdit[] {
  if (node.kind() !== "continue_statement" || !loopOverItemsAround(node)) return [];
  const missingTest = "No test has an item that matters after one that is skipped here.";
  return [{ operator: "end-loop", node, replacement: "break", isStatement: true, missingTest }];
}

/** The nearest loop, unless a condition ends it: such a one may then never end. */
function loopOverItemsAround(node: SgNode): SgNode | undefined {
  const isLoop = (outer: SgNode): boolean => hasKind(outer, LOOPS) || outer.kind() === "for_in_statement";
  const nearest = node.ancestors().find((outer) => isLoop(outer) || isFunction(outer));
  return nearest && isLoop(nearest) && nearest.field("right") ? nearest : undefined;
}
