import type { SgNode } from "@ast-grep/napi";
import { wordSet } from "../../core/patterns.ts";
import { enclosingFunction } from "../../languages/functions.ts";
import type { ParsedFile } from "../../languages/parse.ts";

/** What the language and its libraries call on any object that has it. */
const PROTOCOL_NAMES = wordSet(
  `constructor valueOf then next return throw inspect get set has keys values items entries read readline readinto
  write writelines flush close seek tell fileno isatty send emit filter format append update start pull cancel abort
  transform apply error complete render run fit predict find_spec exec_module create_module`,
);
const PROTOCOL_PREFIX = /^_|^(on|to|handle|visit|pytest)([A-Z_]|$)/;
const BARE_CLASS = /^class \w+\s*(<[^{]*>\s*)?(\{|:|\((object)?\):)/;
const PLAIN_METHOD = /^((public|private|protected|static|async|def) )*\w+\s*[(<]/;

export interface Callable {
  name: string;
  /** The class of a method, in a language with inheritance. */
  owner?: string;
}

/** The method around a line, if only its name can call it: its class inherits nothing, and nothing is decorated. */
export function plainMethodAt(parsed: ParsedFile, line: number): Callable | undefined {
  const method = enclosingFunction(parsed, line);
  const holder = method?.node.parent()?.parent();
  if (!method || !holder || isDecorated(method.node)) return undefined;
  const { name, node } = method;
  if (holder.kind() === "impl_item")
    return holder.field("trait") || holder.prev()?.kind() === "attribute_item" ? undefined : { name };
  const isPlain =
    BARE_CLASS.test(holder.text()) &&
    !/^\s*(export )?@/.test(holder.parent()?.text() ?? "") &&
    PLAIN_METHOD.test(node.text()) &&
    !PROTOCOL_NAMES.has(name) &&
    !PROTOCOL_PREFIX.test(name);
  return isPlain ? { name, owner: holder.field("name")?.text() } : undefined;
}

/** Whether code calls methods by computed names, or hands these to a subclass, whose other parents may call them. */
export function mayCallMethodsOf(owners: readonly string[], text: string): boolean {
  if (owners.length === 0) return false;
  const inherits = new RegExp(`\\bclass \\w+(\\([^)]*| extends [^{]*)\\b(${owners.join("|")})\\b`);
  return /\](\?\.)?\(|\]\.(call|apply|bind)\(|\.prototype\b|\bReflect\./.test(text) || inherits.test(text);
}

export function isDecorated(node: SgNode): boolean {
  const previous = node.prevAll().find((other) => !String(other.kind()).includes("comment"));
  return previous?.kind() === "attribute_item" || previous?.kind() === "decorator";
}
