// Typical values of the types that Python's annotations name.
import type { Value } from "../../../core/behaviour/value.ts";
import { bool, call, code, float, int, NONE, str, zoneAt } from "./literals.ts";

const DAY = [2024, 2, 29].map(int);
const PLAIN: Record<string, Value[]> = {
  None: [NONE],
  bool: [bool(true), bool(false)],
  int: [int(3), int(0), int(100)],
  float: [float(2.5), float(0), int(100)],
  str: [str("a b"), str(""), str("12")],
  bytes: [{ kind: "string", value: "a b", type: "bytes" }],
  Decimal: [{ kind: "number", text: "2.50", isInteger: false, type: "Decimal" }],
  date: [call(code("datetime.date"), ...DAY)],
  datetime: [
    call(code("datetime.datetime"), ...DAY, int(13), int(30), int(0)),
    // At the replayer's fixed time, this zone is already in the next day.
    call(code("datetime.datetime.now"), zoneAt(13 * 60)),
  ],
  slice: [call(code("slice"), int(1), int(4)), call(code("slice"), NONE, NONE, int(-1))],
  timedelta: [{ ...call(code("datetime.timedelta")), named: [["seconds", int(90)]] }],
};
/** For each collection, the `type` of a list that is one. */
const COLLECTIONS: Record<string, string> = {
  list: "list",
  sequence: "list",
  collection: "list",
  iterable: "list",
  iterator: "iterator",
  set: "set",
  frozenset: "frozenset",
};

/** Some values of a type. None for one of the project's own. */
export function examplesOf(annotation: string): Value[] {
  const text = annotation.trim().replace(/^(["'])(.*)\1$/s, "$2");
  const members = splitAt("|", text);
  if (members.length > 1) return members.flatMap(examplesOf);
  const [, name = "", inner = ""] = /^(?:\w+\.)*(\w+)(?:\[(.*)\])?$/s.exec(text) ?? [];
  const parts = splitAt(",", inner);
  if (name === "Optional") return [...examplesOf(inner), NONE];
  if (name === "Union") return parts.flatMap(examplesOf);
  if (name === "Literal") return parts.map(code);
  const [items = [], values = []] = parts.map(examplesOf);
  const type = name === "tuple" && parts[1] === "..." ? "tuple" : COLLECTIONS[name.toLowerCase()];
  if (type)
    return [...(items.length > 0 ? [items] : []), []].map((some) => ({ kind: "list", items: some, type }));
  if (/^(dict|mapping)$/i.test(name)) {
    const entries = values.flatMap((value, at): [Value, Value][] => (items[at] ? [[items[at], value]] : []));
    return [{ kind: "map", entries }];
  }
  if (/^tuple$/i.test(name)) {
    const fields = parts.flatMap((part) => examplesOf(part).slice(0, 1));
    return inner && fields.length === parts.length
      ? [{ kind: "list", items: fields, type: "tuple", isFixed: true }]
      : [];
  }
  return Object.hasOwn(PLAIN, name) ? (PLAIN[name] ?? []) : [];
}

/** Splits a text where the separator stands outside all brackets. */
function splitAt(separator: string, text: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const character of text) {
    depth += Number("[(".includes(character)) - Number("])".includes(character));
    if (character === separator && depth === 0) parts.push("");
    else parts.push(`${parts.pop()}${character}`);
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}
