// Python's values, as the recorder writes them.
import type { SgNode } from "@ast-grep/napi";
import type { Arguments, Value } from "../../../core/behaviour/value.ts";
import { kindOf, partsOf } from "../../../languages/nodes.ts";

export type Call = Extract<Value, { kind: "call" }>;

export const code = (text: string): Value => ({ kind: "code", text });
export const bool = (value: boolean): Value => ({ kind: "boolean", value });
export const int = (value: number): Value => ({ kind: "number", text: String(value), isInteger: true });
export const float = (value: number): Value => ({ kind: "number", text: String(value), isInteger: false });
export const str = (value: string): Value => ({ kind: "string", value });
export const call = (callee: Value, ...args: Value[]): Call => ({ kind: "call", callee, args });
export const NONE = code("None");

export function zoneAt(minutes: number): Value {
  const offset: Value = { ...call(code("datetime.timedelta")), named: [["minutes", int(minutes)]] };
  return call(code("datetime.timezone"), offset);
}

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\", "'": "'", '"': '"' };

/** The value of an expression that is made of literals alone. */
export function literalOf(node: SgNode | null | undefined): Value | undefined {
  if (!node) return undefined;
  const [kind, text] = [kindOf(node), node.text()];
  if (kind === "none") return NONE;
  if (kind === "true" || kind === "false") return bool(kind === "true");
  if (kind === "string") return stringOf(text);
  if (/^-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/.test(text.replace(/(?<=\d)_/g, ""))) {
    return { kind: "number", text: text.replaceAll("_", ""), isInteger: !/[.e]/.test(text) };
  }
  if (["list", "tuple", "set"].includes(kind)) {
    const items = allOf(partsOf(node));
    const isRecord = kind === "tuple" && items && items.length > 1;
    return items && { kind: "list", items, type: kind, ...(isRecord && { isFixed: true }) };
  }
  if (kind === "dictionary") {
    const pairs = partsOf(node).map((pair) => allOf([pair.field("key"), pair.field("value")]));
    return pairs.every(Boolean) ? { kind: "map", entries: pairs as [Value, Value][] } : undefined;
  }
  const isRange = kind === "call" && node.field("function")?.text() === "range";
  const bounds = isRange ? literalArgumentsOf(node) : undefined;
  return bounds && call(code("range"), ...bounds.args);
}

/** The arguments of a call, if all are literals. */
export function literalArgumentsOf(node: SgNode): Arguments | undefined {
  const list = node.field("arguments");
  if (list?.kind() !== "argument_list") return undefined;
  const keywords = partsOf(list).filter((part) => part.kind() === "keyword_argument");
  const args = allOf(partsOf(list).filter((part) => part.kind() !== "keyword_argument"));
  const values = allOf(keywords.map((keyword) => keyword.field("value")));
  const named = values?.map((value, at): [string, Value] => [
    keywords[at]?.field("name")?.text() ?? "",
    value,
  ]);
  return args && named && { args, ...(named.length > 0 && { named }) };
}

function allOf(nodes: readonly (SgNode | null)[]): Value[] | undefined {
  const values = nodes.map(literalOf);
  return values.every((value) => value !== undefined) ? values : undefined;
}

function stringOf(source: string): Value | undefined {
  const [, prefix, , body] = /^([bru]*)("""|'''|"|')(.*)\2$/is.exec(source) ?? [];
  if (prefix === undefined || body === undefined) return undefined;
  const unescaped = body.replace(/\\(x\w{2}|u\w{4}|.)/g, (whole, name: string) =>
    name.length > 1 ? String.fromCharCode(Number.parseInt(name.slice(1), 16)) : (ESCAPES[name] ?? whole),
  );
  return {
    kind: "string",
    value: /r/i.test(prefix) ? body : unescaped,
    ...(/b/i.test(prefix) && { type: "bytes" }),
  };
}
