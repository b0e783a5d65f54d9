// Calls that no test makes, but that the function's parameters invite.
import type { SgNode } from "@ast-grep/napi";
import type { RecordedCall, Value } from "../../../core/behaviour/value.ts";
import { distinctBy } from "../../../core/lists.ts";
import { findKinds, kindOf, partsOf } from "../../../languages/nodes.ts";
import type { ParsedFile } from "../../../languages/parse.ts";
import type { Entry } from "../backend.ts";
import { BOOLEANS, code, literalOf, type Member, membersOf, number, samplesOf, string } from "./samples.ts";
import { siteOf } from "./sites.ts";

type Call = Extract<Value, { kind: "call" }>;

/** A parameter, or a key of one that takes options. */
interface Slot extends Member {
  /** The source of its default. */
  fallback?: string;
  /** Its destructuring pattern. */
  pattern?: SgNode;
}

/** How many recorded calls are tried with each new argument. */
const BASES = 3;
const MOST_KEYS = 24;
const GUESSES: Value[] = [
  ...["a", "a/b.c", "Hello world", "a=1"].map(string),
  number(3),
  { kind: "list", items: ["a", "b"].map(string) },
  { kind: "map", entries: [[string("a"), number(1)]] },
  string("b"),
];
const OPTIONS = /^_?(o|opts?|\w*(options|config|settings))$/i;

export function callsFromSignature(entry: Entry, recorded: readonly RecordedCall[]): Value[] {
  const { parsed } = entry;
  const parameters = parametersOf(entry);
  const known = recorded.flatMap(({ call }) => (call.kind === "call" ? call : []));
  const typed = known.length > 0 ? [] : callsFromTypes(entry, parameters);
  const calls = [...known, ...typed];
  const step = Math.ceil(calls.length / BASES);
  const bases = calls.filter((_, at) => at % step === 0);
  const extended = parameters.flatMap((parameter, at) => {
    const given = calls.flatMap(({ args }) => args[at] ?? []);
    const keys = keysOf(parameter, entry, given);
    const values = given.length === 0 && keys.length === 0 ? guessesFor(parameter, parsed) : [];
    return bases.flatMap((base) => {
      const own = base.args[at];
      const entries = own?.kind === "map" ? own.entries : [];
      const options = keys.flatMap((key) =>
        guessesFor(key, parsed).map(
          (value): Value => ({ kind: "map", entries: [...entries, [string(key.name), value]] }),
        ),
      );
      return [...values, ...options, ...absencesFor(parameter, entry)].map((value) =>
        withArgument(base, at, value),
      );
    });
  });
  return distinctBy([...typed, ...extended], JSON.stringify);
}

function withArgument(call: Call, at: number, value: Value): Call {
  const length = Math.max(call.args.length, at + 1);
  const args = Array.from({ length }, (_, place) => call.args[place] ?? code("undefined"));
  return { ...call, args: args.with(at, value) };
}

/** For a public function that no test calls, and whose parameters do not all have plain types. */
export function guessCalls(entry: Entry): Value[] {
  return entry.definition.isPublic ? callsFromTypes(entry, parametersOf(entry), GUESSES) : [];
}

/** A parameter whose type has no samples is given the `others`. */
function callsFromTypes(entry: Entry, parameters: readonly Slot[], others: Value[] = []): Call[] {
  const site = siteOf(entry);
  if (typeof site === "string" || !site.address || site.kind === "getter") return [];
  const { address, kind, hasReceiver } = site;
  if (hasReceiver && kind !== "constructor") return [];
  const required = parameters.slice(0, parameters.findLastIndex(({ isOptional }) => !isOptional) + 1);
  const samples = required
    .map(({ type = "" }) => samplesOf(type, entry.parsed))
    .map((some) => (some.length > 0 ? some : others));
  if (samples.some((some) => some.length === 0)) return [];
  return Array.from({ length: Math.max(1, ...samples.map(({ length }) => length)) }, (_, turn) => ({
    kind: "call",
    callee: address,
    args: samples.map((some, at) => some[(turn + at) % some.length] as Value),
    ...(kind === "constructor" ? { isNew: true } : {}),
  }));
}

function parametersOf({ definition: { node, line }, parsed }: Entry): Slot[] {
  const list = node.field("parameters");
  const above = parsed.text.split("\n", line - 1).join("\n");
  const comment = above.trimEnd().endsWith("*/") ? above.slice(above.lastIndexOf("/**")) : "";
  const documented = [...comment.matchAll(/@param\s+\{(.+?)=?\}\s+(\[?)([\w$]+)(?![\w$.])/g)];
  return (list ? partsOf(list) : [node.field("parameter") ?? []].flat()).flatMap((parameter) => {
    const target = parameter.field("pattern") ?? parameter.field("left") ?? parameter;
    if (/^(rest_pattern|this)$/.test(kindOf(target))) return [];
    const name = kindOf(target) === "identifier" ? target.text() : "";
    const fallback = (parameter.field("value") ?? parameter.field("right"))?.text();
    const [, type, bracket] = documented.find((match) => match[3] === name) ?? [];
    return {
      name,
      type:
        parameter.field("type")?.text().replace(/^:\s*/, "") ??
        type?.replace(/\b(String|Number|Boolean)\b/g, (word) => word.toLowerCase()),
      isOptional: kindOf(parameter) === "optional_parameter" || fallback !== undefined || bracket === "[",
      fallback,
      pattern: kindOf(target) === "object_pattern" ? target : undefined,
    };
  });
}

/** The options that the code reads or its types allow, and that no call gives. */
function keysOf(
  { name, type = "", pattern }: Slot,
  { parsed, definition }: Entry,
  given: readonly Value[],
): Slot[] {
  const maps = given.filter((value) => value.kind === "map");
  const isOptions = OPTIONS.test(name);
  if (maps.length === 0 && !isOptions && (given.length > 0 || (!pattern && !type))) return [];
  // Options are often handed on under the same name.
  const scope = isOptions ? parsed.root : definition.node;
  const patterns = findKinds(scope, ["object_pattern"]).filter(
    (one) => one.parent()?.field("value")?.text() === name,
  );
  const unpacked = [...(pattern ? [pattern] : []), ...patterns].flatMap(partsOf).map((part) => {
    const [, key = "", fallback] = /^([\w$]+)[^=]*(?:=\s*(.+))?/s.exec(part.text()) ?? [];
    return { name: key, fallback, isOptional: true };
  });
  const reads =
    name && (isOptions || maps.length > 0)
      ? scope.text().matchAll(new RegExp(String.raw`${wordOf(name)}\??\.([\w$]+)\b(?!\()`, "g"))
      : [];
  const read = [...reads].map(([, key = ""]) => ({ name: key, isOptional: true }));
  const seen = new Set(
    maps.flatMap(({ entries }) => entries.map(([key]) => (key.kind === "string" ? key.value : ""))),
  );
  return distinctBy<Slot>([...membersOf(type, parsed), ...unpacked, ...read], (key) => key.name)
    .filter((key) => key.name && !seen.has(key.name))
    .slice(0, MOST_KEYS);
}

/** By its type, or else by its default and what the code compares it with. */
function guessesFor({ name, type, fallback }: Slot, parsed: ParsedFile): Value[] {
  if (type) return samplesOf(type, parsed);
  const word = name.replaceAll("$", "\\$");
  const beside = new RegExp(
    String.raw`(?<!typeof [\w$.]*)\b${word}\s*(?:[!=]==?|\|\||\?\?|:)\s*("[^"]*"|'[^']*'|[\w.-]+)`,
    "g",
  );
  const texts = [
    fallback ?? "",
    ...(name ? [...parsed.text.matchAll(beside)].map(([, text = ""]) => text) : []),
  ];
  const literals = [...new Set(texts)]
    .flatMap((text) => literalOf(text) ?? [])
    .filter(({ kind }) => kind !== "code");
  const [first] = literals;
  if (first?.kind === "number") return [...literals, number(0), number(Number(first.text) + 1)];
  if (first?.kind === "string") return [...literals, string("")];
  return first || !fallback ? BOOLEANS : [];
}

/** `undefined` and `null`, where the signature or the code provides for them. */
function absencesFor({ name, type = "", isOptional }: Slot, { definition }: Entry): Value[] {
  const word = wordOf(name);
  const check = new RegExp(String.raw`${word}\s*(\?\?|\?\.|[!=]==?\s*(null|undefined))|!${word}(?![\w$.(])`);
  const isChecked = name !== "" && check.test(definition.node.text());
  return [
    ...(isChecked || isOptional || /\bundefined\b/.test(type) ? [code("undefined")] : []),
    ...((isChecked && !type) || /\bnull\b/.test(type) ? [code("null")] : []),
  ];
}

/** A pattern for a variable. */
function wordOf(name: string): string {
  return String.raw`(?<![\w$])${name.replaceAll("$", "\\$")}`;
}
