// Questions about a syntax tree that are put in the same way in every language.
import type { SgNode } from "@ast-grep/napi";

export interface SyntaxTree {
  root: SgNode;
  text: string;
}

/** Empty where there is no node. */
export function kindOf(node: SgNode | null | undefined): string {
  return String(node?.kind() ?? "");
}

/** The text of a node's `name` field, or nothing. */
export function nameOf(node: SgNode): string {
  return node.field("name")?.text() ?? "";
}

export function isSameNode(one: SgNode | null | undefined, other: SgNode): boolean {
  return one?.id() === other.id();
}

export function isComment(node: SgNode): boolean {
  return kindOf(node).endsWith("comment");
}

/** A node's children, without punctuation, keywords and comments. */
export function partsOf(node: SgNode): SgNode[] {
  return node.namedChildren().filter((child) => !isComment(child));
}

export function childOfKind(node: SgNode, kind: string): SgNode | undefined {
  return node.children().find((child) => child.kind() === kind);
}

/** The nodes of these kinds around a node, outermost first. */
export function enclosing(node: SgNode, ...kinds: string[]): SgNode[] {
  return node
    .ancestors()
    .filter((outer) => kinds.includes(kindOf(outer)))
    .reverse();
}

/** The words of a definition's children of one kind: ["private", "static"]. An annotation is one word. */
export function modifiersOf(definition: SgNode, kind: string): string[] {
  return definition
    .children()
    .filter((child) => child.kind() === kind)
    .flatMap((child) => (child.isLeaf() ? [child] : child.children()))
    .map((word) => word.text());
}

/** The nodes of any of these kinds, in source order. The search is native: far faster than a walk, and not recursive. */
export function findKinds(root: SgNode, kinds: readonly string[]): SgNode[] {
  if (kinds.length === 0) return [];
  return root.findAll({ rule: { any: kinds.map((kind) => ({ kind })) } });
}

/** Those whose text matches. The pattern is no part of the native search, which would compile it for every scope. */
export function findCode(scope: SgNode, kinds: readonly string[], code: RegExp): SgNode[] {
  return findKinds(scope, kinds).filter((node) => code.test(node.text()));
}

/** The offset of a node's first character in its file's text. */
export function startOf(node: SgNode): number {
  return node.range().start.index;
}

/** The offset just past a node's last character. */
export function endOf(node: SgNode): number {
  return node.range().end.index;
}

/** The line that a node starts on, from 1. */
export function lineOf(node: SgNode): number {
  return node.range().start.line + 1;
}

/** The line of a node's last character, from 1. */
export function endLineOf(node: SgNode): number {
  const { start, end } = node.range();
  return end.column === 0 && end.line > start.line ? end.line : end.line + 1;
}
