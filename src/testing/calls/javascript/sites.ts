// How code outside a file can reach one of its functions.
import { posix } from "node:path";
import type { SgNode } from "@ast-grep/napi";
import type { Value } from "../../../core/behaviour/value.ts";
import { childOfKind, findKinds, isSameNode, kindOf, nameOf, partsOf } from "../../../languages/nodes.ts";
import { DEFAULT_AS, EXPORTS, type Site } from "../../harness/calls/protocol.ts";
import type { Entry } from "../backend.ts";

const IDENTIFIER = /^[\p{L}_$][\p{L}\p{N}_$]*$/u;
/** Node kinds whose value is that of the expression within. */
const TRANSPARENT = /^(parenthesized|as|satisfies|non_null)_expression$/;
const FIELD = /field_definition$/;
/** Names that say nothing of what a file exports. */
const BLAND = /^(index|main|src|lib|source|\.)$/;

interface Home {
  file: string;
  /** Empty if it is not known. */
  packageName: string;
}

/** A function as the recorder knows it or, if nothing could call it, the reason. */
export function siteOf({ file, parsed, definition }: Entry, packageName = ""): Site | string {
  const { node, body, name: written } = definition;
  const name = written.replace(/^(["'])(.*)\1$/, "$2");
  if (!body) return "it has no body";
  if (name.startsWith("#")) return "it is private to its class";
  if (name.startsWith("[")) return "its name is computed";
  if (childOfKind(node, "set")) return "it is a setter";
  const member = FIELD.test(kindOf(node.parent())) ? (node.parent() as SgNode) : node;
  const owner = kindOf(member.parent()) === "class_body" ? member.parent()?.parent() : undefined;
  const isConstructor = Boolean(owner) && name === "constructor";
  const address = addressOf(isConstructor && owner ? owner : node, { file, packageName });
  const usesThis = kindOf(node) !== "arrow_function" && findKinds(body, ["this"]).length > 0;
  const hasReceiver = owner ? !childOfKind(member, "static") : usesThis || !address;
  const isMethod = Boolean(owner) || /^(object|pair|assignment_expression)$/.test(kindOf(node.parent()));
  if (!address && !isMethod) return "no code outside its file can name it";
  return {
    kind: isConstructor ? "constructor" : childOfKind(node, "get") ? "getter" : "function",
    name: isConstructor && owner ? nameOf(owner) : (assignedName(node) ?? name),
    address,
    arity: arityOf(node),
    hasReceiver,
    isDeferred: Boolean(childOfKind(node, "async") ?? childOfKind(node, "*")),
    hasClosures: findKinds(body, parsed.language.kinds.functions).length > 0,
  };
}

function arityOf(node: SgNode): number | undefined {
  const list = node.field("parameters");
  if (list?.text().includes("...") || /\barguments\b/.test(node.text())) return undefined;
  return list ? partsOf(list).length : 1;
}

/** Callers know `a.b = function c() {}` as `b`. */
function assignedName(node: SgNode): string | undefined {
  const holder = node.parent();
  const key = holder?.field("left")?.field("property") ?? holder?.field("key");
  return key && IDENTIFIER.test(key.text()) && key.text() !== EXPORTS ? key.text() : undefined;
}

/**
 * An expression for the value of a declaration or an expression. Undefined if it takes an instance to reach
 * it.
 */
function addressOf(node: SgNode, home: Home): Value | undefined {
  if (kindOf(node).endsWith("_declaration")) return variableOf(node, home);
  const holder = node.parent();
  if (!holder) return undefined;
  const kind = kindOf(holder);
  const within = (object: SgNode | null | undefined, key: string): Value | undefined =>
    memberOf(object ? addressOf(object, home) : undefined, [key.replace(/^(["'])(.*)\1$/, "$2")]);
  if (TRANSPARENT.test(kind) || FIELD.test(kind)) return addressOf(holder, home);
  switch (kind) {
    case "variable_declarator":
      return IDENTIFIER.test(nameOf(holder)) ? variableOf(holder, home) : undefined;
    case "export_statement":
      return defaultExportOf(home, node);
    case "assignment_expression":
      return assignedTo(holder.field("left")?.text().split(".") ?? [], home, node);
    case "pair":
      return within(holder.parent(), holder.field("key")?.text() ?? "");
    case "object":
      return within(holder, nameOf(node));
    case "class_body": {
      const key = nameOf(node) || (node.field("property")?.text() ?? "");
      return childOfKind(node, "static") ? within(holder.parent(), key) : undefined;
    }
    // As in `Object.freeze({ ... })` or `memoize(function ...)`.
    case "arguments":
      return isSameNode(partsOf(holder)[0], node) ? addressOf(holder.parent() as SgNode, home) : undefined;
    // As in `var x = (function () { return ... })()`.
    case "return_statement": {
      const call = holder.ancestors().find((outer) => kindOf(outer) === "call_expression");
      return call && /^\(?(function\b|\(\) =>)/.test(call.text()) ? addressOf(call, home) : undefined;
    }
    default:
      return undefined;
  }
}

/** What a TypeScript namespace exports is a member of it. */
function variableOf(declaration: SgNode, home: Home): Value | undefined {
  const name = nameOf(declaration);
  const namespace = declaration.ancestors().find((outer) => kindOf(outer) === "internal_module");
  const isMember =
    namespace &&
    declaration
      .ancestors()
      .slice(0, 2)
      .some((outer) => kindOf(outer) === "export_statement");
  return isMember ? memberOf(variableOf(namespace, home), [name]) : { kind: "name", file: home.file, name };
}

function assignedTo(path: readonly string[], home: Home, node: SgNode): Value | undefined {
  const [name = "", ...keys] = path[0] === "module" ? path.slice(1) : path;
  if (!IDENTIFIER.test(name) || name === "this" || keys.includes("prototype")) return undefined;
  return name === EXPORTS && keys.length === 0
    ? defaultExportOf(home, node)
    : memberOf({ kind: "name", file: home.file, name }, keys);
}

function memberOf(object: Value | undefined, keys: readonly string[]): Value | undefined {
  if (!object || !keys.every((key) => IDENTIFIER.test(key))) return undefined;
  return keys.reduce<Value>((inner, name) => ({ kind: "member", object: inner, name }), object);
}

/** It is shown under the name that an importer would most likely give it. */
function defaultExportOf({ file, packageName }: Home, node: SgNode): Value {
  const { dir, name } = posix.parse(file);
  const stem =
    [name, posix.basename(dir), posix.basename(packageName)].find((word) => word && !BLAND.test(word)) ??
    "main";
  const label = nameOf(node) || stem.replace(/\W+(\w?)/g, (_, letter: string) => letter.toUpperCase());
  return { kind: "name", file, name: DEFAULT_AS + label };
}
