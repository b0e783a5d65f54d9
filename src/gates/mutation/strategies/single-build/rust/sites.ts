// Where in a Rust file each mutant can be put behind a switch.
import type { SgNode } from "@ast-grep/napi";
import type { Mutant } from "../../../../../core/mutation/mutant.ts";
import { wordSet } from "../../../../../core/patterns.ts";
import { enclosing, endOf, findKinds, isSameNode, kindOf, startOf } from "../../../../../languages/nodes.ts";

export interface Site {
  mutant: Mutant;
  /** What the switch replaces: the mutant's own code, or else the body of its function, with the mutant in it. */
  node: SgNode;
  /** The function or the static that holds it. */
  item: SgNode;
  isWholeBody: boolean;
}

/** The compiler works out what stands in these, or reads it as mere tokens. */
const NOT_RUN = wordSet("static_item const_item const_block token_tree");
/** A second copy of these would clash with the first, or would hide which parts of the function are compiled. */
const NOT_COPIED = /#!\[|#\[cfg|\bimpl\b|no_mangle|export_name|macro_export/;

/** Undefined for a mutant that no switch can hold, such as one in the value of a constant. */
export function siteOf(root: SgNode, mutant: Mutant): Site | undefined {
  const node = nodeAt(root, mutant);
  const item = node && itemOf(node);
  if (!node || !item) return undefined;
  const site = { mutant, node, item, isWholeBody: false };
  // A macro may declare a name or a guard for the rest of its block.
  const mayDeclare = mutant.site === "statement" && kindOf(node.child(0)) === "macro_invocation";
  return isRun(node) && !mayDeclare ? site : widened(site);
}

/**
 * A copy of the whole function is checked for types, moves and borrows just as the edited file would be. It takes
 * longer to compile, and coverage tells only whether the function ran.
 */
export function widened({ mutant, item, isWholeBody }: Site): Site | undefined {
  const body = item.field("body");
  if (!body || isWholeBody || mutant.start < startOf(body)) return undefined;
  const isCopiable = !NOT_COPIED.test(`${item.field("return_type")?.text()} ${body.text()}`);
  return isCopiable ? { mutant, node: body, item, isWholeBody: true } : undefined;
}

/** The keyword of a `const fn`, which may call no switch. */
export function constKeywordOf(item: SgNode): SgNode | undefined {
  const modifiers = item.children().find((child) => kindOf(child) === "function_modifiers");
  return modifiers?.children().find((word) => word.text() === "const");
}

/** The bodies of an item's own loops. */
export function loopBodiesIn(item: SgNode): SgNode[] {
  return findKinds(item, ["loop_expression", "while_expression"])
    .filter((loop) => isRun(loop) && isSameNode(itemOf(loop), item))
    .flatMap((loop) => loop.field("body") ?? []);
}

function itemOf(node: SgNode): SgNode | undefined {
  return enclosing(node, "function_item").at(-1) ?? enclosing(node, "static_item", "const_item").at(-1);
}

function isRun(node: SgNode): boolean {
  const parent = node.parent();
  if (!parent || NOT_RUN.has(kindOf(parent)) || isSameNode(parent.field("length"), node)) return false;
  return ["function_item", "closure_expression"].includes(kindOf(parent)) || isRun(parent);
}

/** The outermost node with just the mutant's range. */
function nodeAt(parent: SgNode, mutant: Mutant): SgNode | undefined {
  const { start, end } = mutant;
  const child = parent.namedChildren().find((one) => startOf(one) <= start && end <= endOf(one));
  return child && (startOf(child) === start && endOf(child) === end ? child : nodeAt(child, mutant));
}
