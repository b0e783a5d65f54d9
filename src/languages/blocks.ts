import type { SgNode } from "@ast-grep/napi";
import { squeeze } from "../core/text.ts";
import type { Language } from "./language.ts";
import { findKinds, kindOf, partsOf } from "./nodes.ts";

/** Nodes that do nothing but hold statements. */
const BLOCKS = new Set([
  "block",
  "body_statement",
  "compound_statement",
  "constructor_body",
  "function_body",
  "statement_block",
  "statement_list",
  "statements",
  "subshell",
  "then",
]);

export function isBlock(node: SgNode): boolean {
  return BLOCKS.has(kindOf(node));
}

/** The statements of a body, without its comments. A body that is an expression is its own only statement. */
export function statementsOf(body: SgNode | null | undefined): SgNode[] {
  if (!body) return [];
  let statements = [body];
  for (let only = statements[0]; only && statements.length === 1 && isBlock(only); only = statements[0]) {
    statements = partsOf(only);
  }
  return statements;
}

/** A statement on one line, without its semicolon. */
export function codeOf(statement: SgNode): string {
  return squeeze(statement.text()).replace(/ ?;$/, "");
}

/** What each comment within a node says. */
export function commentsIn(node: SgNode, language: Language): string[] {
  return findKinds(node, language.kinds.comments).map((comment) => commentTextOf(comment.text()));
}

/** The words of a comment on one line, without the signs that make it a comment. */
export function commentTextOf(comment: string): string {
  const lines = comment.split("\n").map((line) => line.trim().replace(/\*\/$/, ""));
  return squeeze(lines.map((line) => line.replace(/^[/*#!]+/, "")).join(" "));
}

const COMMENT_LINE = /^\s*(\/\/|\/\*|\*(\s|\/|$)|#(?![[a-z]))/;

/** Whether a line looks as if it held only a comment, in any of the languages. */
export function isCommentLine(line: string | undefined): boolean {
  return COMMENT_LINE.test(line ?? "");
}
