// For dialects with no `flow`, whose grammars name the parts of a branch each in its own way.
import type { SgNode } from "@ast-grep/napi";
import { squeeze } from "../../../core/text.ts";
import { findKinds } from "../../nodes.ts";
import type { Mark } from "../model.ts";

const BRANCH =
  /^((if|unless|guard|when|switch|case|catch|rescue|elsif|elif)(_[a-z_]+)?|list|binary|preproc_(if|ifdef|elif))$/;
const INVERTED = /^(unless|guard|else)/;

/** The mark for a call that skips the running test, under the conditions that stand between it and `scope`. */
export function skipAt(node: SgNode, scope: SgNode, kind: Mark["kind"] = "skip", own?: string): Mark {
  const conditions = own === undefined ? [] : [own];
  let inner = node;
  for (let outer = node.parent(); outer && outer.id() !== scope.id(); outer = outer.parent()) {
    if (BRANCH.test(String(outer.kind()))) conditions.push(conditionOf(outer, inner));
    inner = outer;
  }
  const open = conditions.filter((condition) => !/^(\(?(true|1)\)?|!\(false\))$/.test(condition));
  return open.length > 0 ? { kind, node, condition: open.join(" && ") } : { kind, node };
}

const CASE =
  /^((expression|type|communication|default)_case|switch_(rule|block_statement_group)|catch_clause)$/;

/** The arm of a switch, or the handler, that a node is in. These are conditions that a `flow` does not describe. */
export function caseAround(node: SgNode): string | undefined {
  const arm = node.ancestors().find((outer) => CASE.test(String(outer.kind())));
  if (!arm) return undefined;
  const [label = ""] = arm.text().split(/[{\n]/, 1);
  const subject = arm.is("catch_clause") ? "" : (arm.parent()?.field("value")?.text() ?? "");
  return squeeze(`${subject} ${label}`);
}

function conditionOf(branch: SgNode, inner: SgNode): string {
  const stated = branch.field("condition") ?? branch.children().find((child) => child.isNamed()) ?? branch;
  const isInverted = INVERTED.test(String(branch.kind())) !== INVERTED.test(String(inner.kind()));
  return isInverted ? `!(${squeeze(stated.text())})` : squeeze(stated.text());
}

/** The pattern is not part of the native search, which would compile it anew for every scope. */
export function findCode(scope: SgNode, kinds: readonly string[], code: RegExp): SgNode[] {
  return findKinds(scope, kinds).filter((node) => code.test(node.text()));
}

/** The declarations of one kind around a node, outermost first. */
export function enclosing(node: SgNode, ...kinds: string[]): SgNode[] {
  return node
    .ancestors()
    .filter((outer) => kinds.includes(String(outer.kind())))
    .reverse();
}

export function childOfKind(node: SgNode, kind: string): SgNode | undefined {
  return node.children().find((child) => child.kind() === kind);
}

export function unquote(text: string): string {
  return text.replace(/^(["'`])(.*)\1$/s, "$2");
}
