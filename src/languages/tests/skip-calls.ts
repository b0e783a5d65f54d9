// The conditions around a skip that a dialect's `flow` does not describe, or for which it has none.
import type { SgNode } from "@ast-grep/napi";
import { squeeze } from "../../core/text.ts";
import { kindOf } from "../nodes.ts";
import type { TestMarker } from "./dialect.ts";

const BRANCH =
  /^((if|unless|guard|when|switch|case|catch|rescue|elsif|elif)(_[a-z_]+)?|list|binary|preproc_(if|ifdef|elif))$/;
const INVERTED = /^(unless|guard|else)/;

/** The mark for a call that skips the running test, under the conditions that stand between it and `scope`. */
export function skipAt(
  node: SgNode,
  scope: SgNode,
  kind: TestMarker["kind"] = "skip",
  own?: string,
): TestMarker {
  const conditions = own === undefined ? [] : [own];
  let inner = node;
  for (let outer = node.parent(); outer && outer.id() !== scope.id(); outer = outer.parent()) {
    if (BRANCH.test(kindOf(outer))) conditions.push(conditionOf(outer, inner));
    inner = outer;
  }
  const open = conditions.filter((condition) => !/^(\(?(true|1)\)?|!\(false\))$/.test(condition));
  return open.length > 0 ? { kind, node, condition: open.join(" && ") } : { kind, node };
}

const CASE =
  /^((expression|type|communication|default)_case|switch_(rule|block_statement_group)|catch_clause)$/;

/** The arm of a switch, or the handler, that a node is in. */
export function caseAround(node: SgNode): string | undefined {
  const arm = node.ancestors().find((outer) => CASE.test(kindOf(outer)));
  if (!arm) return undefined;
  const [label = ""] = arm.text().split(/[{\n]/, 1);
  const subject = arm.is("catch_clause") ? "" : (arm.parent()?.field("value")?.text() ?? "");
  return squeeze(`${subject} ${label}`);
}

function conditionOf(branch: SgNode, inner: SgNode): string {
  const stated = branch.field("condition") ?? branch.children().find((child) => child.isNamed()) ?? branch;
  const isInverted = INVERTED.test(kindOf(branch)) !== INVERTED.test(kindOf(inner));
  return isInverted ? `!(${squeeze(stated.text())})` : squeeze(stated.text());
}
