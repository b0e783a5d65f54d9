// What the text of a Python function says of how it is called.
import type { SgNode } from "@ast-grep/napi";
import { enclosing, kindOf, nameOf, partsOf } from "../../../languages/nodes.ts";
import type { Entry } from "../backend.ts";

/** A function outside any class is "static". */
export type Role = "static" | "class" | "method" | "getter" | "setter" | "constructor";

export interface Parameter {
  name: string;
  /** Its annotation, or else the types that the body asks `isinstance` about, as a union. */
  type: string;
  fallback?: SgNode;
  /** Its place among the positional arguments, not counting `self`. Absent if it is keyword-only. */
  position?: number;
}

const CONSTRUCTOR = /^__(new|init|post_init)__$/;
/** What these give depends on the object's insides, which are free to change. */
const INTERNAL =
  /^__(hash|sizeof|del|getattribute|[gs]etstate|reduce(_ex)?|getnewargs(_ex)?|init_subclass|set_name)__$/;

export function whyUncallable({ file, definition: { node, name } }: Entry): string | undefined {
  if (!file.endsWith(".py")) return "its file cannot be imported";
  if (enclosing(node, "function_definition").length > 0) return "it is local to another function";
  if (decoratorsOf(node).some((text) => /\boverload$/.test(text))) return "it only declares types";
  return INTERNAL.test(name) ? "only the interpreter has a use for its result" : undefined;
}

/** The classes around a function, outermost first. */
export function classesOf(node: SgNode): SgNode[] {
  return enclosing(node, "class_definition");
}

/** The name under which its class or module holds it. Python renames the private members of a class. */
export function attributeOf(node: SgNode): string {
  const [name, owner] = [nameOf(node), classesOf(node).at(-1)];
  const isMangled = owner && name.startsWith("__") && !name.endsWith("__");
  return isMangled ? `_${nameOf(owner).replace(/^_+/, "")}${name}` : name;
}

export function roleOf(node: SgNode): Role {
  const has = (decorator: RegExp): boolean => decoratorsOf(node).some((text) => decorator.test(text));
  if (classesOf(node).length === 0) return "static";
  if (CONSTRUCTOR.test(nameOf(node))) return "constructor";
  if (has(/^staticmethod$/)) return "static";
  if (has(/^classmethod$/)) return "class";
  if (has(/\.setter$/)) return "setter";
  return has(/property$/) ? "getter" : "method";
}

function decoratorsOf(node: SgNode): string[] {
  const holder = node.parent();
  const siblings = holder?.kind() === "decorated_definition" ? partsOf(holder) : [];
  return siblings.filter((part) => part.kind() === "decorator").map((part) => part.text().slice(1).trim());
}

/** Those that a caller can give by name or by place: not the receiver, `*args` or `**kwargs`. */
export function parametersOf(node: SgNode): Parameter[] {
  const list = node.field("parameters");
  const parts = (list ? partsOf(list) : []).filter((part) => part.text() !== "/");
  const given = roleOf(node) === "static" || parts[0]?.text().startsWith("*") ? parts : parts.slice(1);
  const star = given.findIndex((part) => part.text().startsWith("*"));
  return given.flatMap((part, at) => {
    if (part.text().startsWith("*")) return [];
    const name = (kindOf(part) === "identifier" ? part : partsOf(part)[0])?.text() ?? "";
    return {
      name,
      type: part.field("type")?.text() ?? checkedTypesOf(node, name),
      fallback: part.field("value") ?? undefined,
      position: star < 0 || at < star ? at : undefined,
    };
  });
}

function checkedTypesOf(node: SgNode, parameter: string): string {
  const checks = [...node.text().matchAll(/\bisinstance\((\w+), \(?([\w., |]+)\)/g)];
  const types = checks.flatMap(([, subject, listed = ""]) =>
    subject === parameter ? listed.split(",") : [],
  );
  return [...types, ...(nameOf(node) === "__getitem__" ? ["slice"] : [])].join("|");
}

export function docstringOf(node: SgNode): string {
  const body = node.field("body");
  const [first] = body ? partsOf(body).flatMap((statement) => partsOf(statement)[0] ?? statement) : [];
  return first?.kind() === "string" ? first.text() : "";
}
