// Example values for a type, as TypeScript or JSDoc writes it.
import type { Value } from "../../../core/behaviour/value.ts";
import { findKinds, nameOf } from "../../../languages/nodes.ts";
import type { ParsedFile } from "../../../languages/parse.ts";

export interface Member {
  name: string;
  type?: string;
  isOptional: boolean;
}

const MOST_DEPTH = 4;

export const string = (value: string): Value => ({ kind: "string", value });
export const number = (value: number): Value => ({ kind: "number", text: String(value), isInteger: false });
export const code = (text: string): Value => ({ kind: "code", text });
export const BOOLEANS: Value[] = [true, false].map((value) => ({ kind: "boolean", value }));

const SAMPLES: Record<string, Value[]> = {
  string: ["Hello world", "a"].map(string),
  number: [3, 0, 100].map(number),
  boolean: BOOLEANS,
  bigint: [{ kind: "number", text: "3", isInteger: true, type: "bigint" }],
  Date: [{ kind: "call", callee: code("Date"), args: [2024, 0, 31].map(number), isNew: true }],
  any: [number(3), string("a"), code("null"), code("undefined")],
};

/** The value of a literal's source. */
export function literalOf(text: string): Value | undefined {
  if (/^-?\d[\d_]*(\.\d+)?$/.test(text)) return number(Number(text.replaceAll("_", "")));
  if (text === "true" || text === "false") return { kind: "boolean", value: text === "true" };
  if (text === "null" || text === "undefined") return code(text);
  return /^(["'])[^\\"']*\1$/.test(text) ? string(text.slice(1, -1)) : undefined;
}

/** None for a type that is not made of plain values. */
export function samplesOf(type: string, parsed: ParsedFile, depth = 0): Value[] {
  if (depth > MOST_DEPTH) return [];
  return splitOutside(type, "|").flatMap((choice) => {
    const known = Object.hasOwn(SAMPLES, choice)
      ? SAMPLES[choice]
      : choice === "unknown"
        ? SAMPLES.any
        : literalOf(choice);
    if (known) return known;
    const inner = (text: string): Value[] => samplesOf(text, parsed, depth + 1);
    const [, element = ""] =
      /^(?:readonly )?(.+)\[\]$/s.exec(choice) ?? /^(?:Readonly)?Array<(.+)>$/s.exec(choice) ?? [];
    if (element) {
      const items = inner(element.replace(/^\((.*)\)$/s, "$1"));
      return items.length > 0 ? [{ kind: "list", items }] : [];
    }
    if (!choice.startsWith("{")) return inner(definitionOf(choice, parsed) ?? "");
    const required = membersOf(choice, parsed).filter(({ isOptional }) => !isOptional);
    const entries = required.map(({ name, type: own = "" }) => [string(name), inner(own)[0]]);
    return entries.every(([, sample]) => sample)
      ? [{ kind: "map", entries: entries as [Value, Value][] }]
      : [];
  });
}

/** The properties of an object type that the file spells out. */
export function membersOf(type: string, parsed: ParsedFile): Member[] {
  return splitOutside(type, "|&").flatMap((part) => {
    const name = part.replace(/^(?:Partial|Readonly)<(.*)>$/s, "$1");
    const body = name.startsWith("{") ? name : (definitionOf(name, parsed) ?? "");
    if (!body.startsWith("{")) return [];
    return splitOutside(body.slice(1, -1).replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, ""), ";,\n").flatMap((line) => {
      const [, key, mark, own] = /^(?:readonly )?([\w$]+)(\??):\s*(.+)$/s.exec(line) ?? [];
      return key ? { name: key, type: own, isOptional: mark === "?" || part.startsWith("Partial<") } : [];
    });
  });
}

function definitionOf(name: string, { language, root }: ParsedFile): string | undefined {
  if (language.id !== "typescript" || !/^\w+$/.test(name)) return undefined;
  const found = findKinds(root, ["type_alias_declaration", "interface_declaration"]).find(
    (node) => nameOf(node) === name,
  );
  return (found?.field("value") ?? found?.field("body"))?.text();
}

/** Splits at those of the separators that no bracket encloses. */
function splitOutside(text: string, separators: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const token of text.match(/=>|"[^"\n]*"|'[^'\n]*'|./gs) ?? []) {
    if ("([{<".includes(token)) depth++;
    if (")]}>".includes(token)) depth--;
    if (depth === 0 && separators.includes(token)) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}
