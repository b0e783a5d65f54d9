// Where a value comes from, as far as one file tells. The grammars name their fields alike, so one reading
// serves all.
import type { SgNode } from "@ast-grep/napi";
import { groupBy } from "../core/lists.ts";
import { isBlock } from "./blocks.ts";
import { functionsOf } from "./functions.ts";
import { endOf, findKinds, isSameNode, kindOf, partsOf, startOf } from "./nodes.ts";
import type { ParsedFile } from "./parse.ts";

/** Nodes that give a value to a name. */
const BINDING =
  /assignment|declarator|declaration|definition|parameter|_spec$|_item$|for_|^range_|^named_|^pair$/;
/** Nodes that may stand between a name and the node that binds it. */
const TARGET = /^(expression_list|pattern_list|(tuple|array|object|pair)_pattern|variable_name)$/;
const MEMBER = /^(attribute|member_expression|selector_expression|field_access|field_expression)$/;
const CONDITIONAL = /^(if|elif|unless|ternary|conditional)(_|$)/;
const MOST_ORIGINS = 60;

export function contains(outer: SgNode, inner: SgNode): boolean {
  return startOf(outer) <= startOf(inner) && endOf(inner) <= endOf(outer);
}

const indexes = new WeakMap<ParsedFile, Map<string, SgNode[]>>();

/** Each mention of a name in the file, in source order. */
export function mentionsIn(parsed: ParsedFile, name: string): SgNode[] {
  const index = indexes.get(parsed) ?? groupBy(namesIn(parsed.root, parsed), (node) => node.text());
  indexes.set(parsed, index);
  return index.get(name) ?? [];
}

export function namesIn(node: SgNode, { language }: ParsedFile): SgNode[] {
  return findKinds(node, language.kinds.identifiers);
}

export function stringsIn(node: SgNode, { language }: ParsedFile): SgNode[] {
  return findKinds(node, language.kinds.strings);
}

/** What a string literal says, with its escapes as they are written. */
export function unquoted(literal: string): string {
  return literal.replace(/^[a-z]{0,2}#*("""|'''|["'`/])([\s\S]*)\1#*[a-z]*$/i, "$2");
}

/** The innermost function around a node, named or not. */
export function scopeOf(node: SgNode, { language }: ParsedFile): SgNode | undefined {
  return node.ancestors().find((outer) => language.kinds.functions.includes(kindOf(outer)));
}

/** Whether this is the `b` of `a.b`. */
export function isMemberName(name: SgNode): boolean {
  const parent = name.parent();
  return parent !== null && MEMBER.test(kindOf(parent)) && startOf(name) > startOf(parent);
}

/** The value that a name gets at this mention, if it gets one. */
export function valueBoundAt(mention: SgNode): SgNode | undefined {
  let target = (isMemberName(mention) && mention.parent()) || mention;
  while (TARGET.test(kindOf(target.parent()))) target = target.parent() ?? target;
  const holder = target.parent();
  if (!holder || !BINDING.test(kindOf(holder))) return undefined;
  const isTarget = ["left", "name", "pattern", "key"].some((field) =>
    isSameNode(holder.field(field), target),
  );
  return (isTarget && (holder.field("right") ?? holder.field("value"))) || undefined;
}

/** The expressions that a function returns. */
export function resultsOf(definition: SgNode, parsed: ParsedFile): SgNode[] {
  const body = definition.field("body");
  if (!body || !isBlock(body)) return body ? [body] : [];
  const returned = body
    .findAll({ rule: { regex: "^return$" } })
    .flatMap((keyword) => keyword.next() ?? [])
    .filter((value) => value.isNamed() && isSameNode(scopeOf(value, parsed), definition));
  const endsInValue = ["rust", "ruby"].includes(parsed.language.id);
  return endsInValue ? [...returned, ...partsOf(body).slice(-1)] : returned;
}

/** A value that a name gets somewhere in the file. One with neither a scope nor a member's name is a function's result. */
interface Binding {
  value: SgNode;
  isMember?: boolean;
  scope?: [start: number, end: number];
}

/** A name such as `self` has hundreds of mentions, and each of them asks about all the others. */
const bindings = new WeakMap<ParsedFile, Map<string, Binding[]>>();

function bindingsOf(name: string, parsed: ParsedFile): Binding[] {
  const byName = bindings.get(parsed) ?? new Map<string, Binding[]>();
  bindings.set(parsed, byName);
  const known = byName.get(name);
  if (known) return known;
  const given = mentionsIn(parsed, name).flatMap((mention): Binding | [] => {
    const value = valueBoundAt(mention);
    if (!value || parsed.language.kinds.functions.includes(kindOf(value))) return [];
    if (isMemberName(mention) || kindOf(mention.parent()) === "pair") return { value, isMember: true };
    const scope = scopeOf(mention, parsed) ?? parsed.root;
    return { value, scope: [startOf(scope), endOf(scope)] };
  });
  const returned = functionsOf(parsed)
    .filter((definition) => definition.name === name)
    .flatMap(({ node }) => resultsOf(node, parsed).map((value) => ({ value })));
  const all = [...given, ...returned];
  byName.set(name, all);
  return all;
}

/** The expressions that a name may stand for: what it is given and, for a function, what that returns. */
export function valuesOf(name: SgNode, parsed: ParsedFile): SgNode[] {
  const [start, end, asksForMember] = [startOf(name), endOf(name), isMemberName(name)];
  return bindingsOf(name.text(), parsed)
    .filter(({ isMember, scope }) =>
      scope ? scope[0] <= start && end <= scope[1] : !isMember || asksForMember,
    )
    .map(({ value }) => value);
}

/** An expression, and those that its value is made from, nearest first. */
export function originsOf(expression: SgNode, parsed: ParsedFile): SgNode[] {
  const origins = new Map([[expression.id(), expression]]);
  for (const origin of origins.values()) {
    if (origins.size > MOST_ORIGINS) break;
    for (const value of namesIn(origin, parsed).flatMap((name) => valuesOf(name, parsed))) {
      origins.set(value.id(), value);
    }
  }
  return [...origins.values()];
}

/** An `if` or a conditional expression. */
export interface Branch {
  node: SgNode;
  condition: SgNode;
}

export function branchesIn(scope: SgNode, { language }: ParsedFile): Branch[] {
  return findKinds(
    scope,
    language.kinds.choices.filter((kind) => CONDITIONAL.test(kind)),
  ).flatMap((node) => {
    // Python's `a if condition else b` has no fields.
    const condition = node.field("condition") ?? partsOf(node)[1];
    return condition ? { node, condition } : [];
  });
}
