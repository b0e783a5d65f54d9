// Calls and assertions as Go source.
import type { Outcome, Value } from "../../../core/behaviour/value.ts";
import { type Callee, partsOfCall } from "../compiled/replayer.ts";

const STRING = /"(?:[^"\\]|\\.)*"/;
const NON_FINITE: Record<string, string> = {
  NaN: "math.NaN()",
  Infinity: "math.Inf(1)",
  "-Infinity": "math.Inf(-1)",
};

/** JSON's escapes are all Go's too. A byte order mark may not stand in Go source. */
const quoted = (text: string): string => JSON.stringify(text).replaceAll("\ufeff", "\\ufeff");

/** Writes the first result of a constructor that has several. */
type FirstResult = (call: string, types: readonly string[]) => string;

const shortly: FirstResult = (call) => `must(${call})`;
const inFull: FirstResult = (call, types) =>
  `func() ${types[0]} { v${", _".repeat(types.length - 1)} := ${call}; return v }()`;

const resultTypesOf = ({ type }: Callee): string[] => (type ? type.split(";") : []);

export function render(call: Value): string {
  return callText(call, shortly);
}

function callText(call: Value, first: FirstResult): string {
  const { callee, args } = partsOfCall(call);
  const [owner, method] = callee.name.split(".");
  const listOf = (values: readonly Value[]): string =>
    values
      .flatMap(spread)
      .map((value) => literalOf(value, first))
      .join(", ");
  const [receiver, ...rest] = args;
  if (!method || !receiver) return `${callee.name}(${listOf(args)})`;
  const text = listOf([receiver]).replace(/^\*/, "");
  if (text === "nil") return `(*new(${owner})).${method}(${listOf(rest)})`;
  // A composite literal needs its brackets at the head of an `if`.
  const typed = /^[\w.]+\(/.test(text) ? text : `${/^&|\}$/.test(text) ? "" : owner}(${text})`;
  return `${typed}.${method}(${listOf(rest)})`;
}

function spread(value: Value): Value[] {
  return value.kind === "list" && value.type?.startsWith("...") ? value.items : [value];
}

function literalOf(value: Value, first: FirstResult): string {
  switch (value.kind) {
    case "boolean":
      return String(value.value);
    case "number":
      return NON_FINITE[value.text] ?? value.text;
    case "string":
      return value.type === "[]byte" ? `[]byte(${quoted(value.value)})` : quoted(value.value);
    case "list":
      return listLiteral(value.type ?? "", value.items, first);
    case "map": {
      const entries = value.entries.map(([key, item]) => [
        value.isFixed && key.kind === "string" ? key.value : literalOf(key, first),
        literalOf(item, first),
      ]);
      const shown = entries.filter(([, item = ""]) => !value.isFixed || !/^(0|""|false|nil)$/.test(item));
      return `${value.type}{${shown.map((entry) => entry.join(": ")).join(", ")}}`;
    }
    case "call": {
      const types = resultTypesOf(partsOfCall(value).callee);
      return types.length > 1 ? first(callText(value, first), types) : callText(value, first);
    }
    default:
      return value.kind === "code" ? value.text : "";
  }
}

function listLiteral(type: string, items: readonly Value[], first: FirstResult): string {
  const [held] = items;
  const text = items.map((item) => literalOf(item, first)).join(", ");
  if (type === "*") return `*${text}`;
  if (type.startsWith("*")) return held?.kind === "map" ? `&${text}` : `&[]${type.slice(1)}{${text}}[0]`;
  if (type !== "interface{}") return `${type}{${text}}`;
  return held?.kind === "number" && held.type !== "int" ? `${held.type}(${text})` : text;
}

/** Splits at the commas that lie outside strings and brackets. */
function resultsIn(text: string): string[] {
  const results = [""];
  let depth = 0;
  for (const token of text.match(new RegExp(`${STRING.source}|, |.`, "gs")) ?? []) {
    depth += Number("({".includes(token)) - Number(")}".includes(token));
    results.push(token === ", " && depth === 0 ? "" : `${results.pop()}${token}`);
  }
  return results;
}

export function assertion(call: Value, outcome: Outcome, testText: string): string | undefined {
  if (outcome.kind === "skipped") return undefined;
  const { callee } = partsOfCall(call);
  const types = resultTypesOf(callee);
  const library = /testify\/(assert|require)"/.exec(testText)?.[1];
  const made = callText(call, inFull);
  const statement =
    outcome.kind === "threw"
      ? failureCheck(made, outcome.text, types, library)
      : outcome.isLiteral && resultCheck(made, resultsIn(outcome.text), types, library);
  if (!statement) return undefined;
  // A test in a package of its own writes the package's name before each of the package's names.
  const tested = /^package (\w+)_test\b/m.exec(testText)?.[1];
  if (!tested || /^\s*(import )?\. "/m.test(testText)) return statement;
  if (!/(^|\.)\p{Lu}\w*$/u.test(callee.name)) return undefined;
  const names = new RegExp(`${STRING.source}|(?<![.\\w])([A-Z]\\w*)(?=[({\\])]| \\{)`, "g");
  return statement.replace(names, (match, name) => (name ? `${tested}.${name}` : match));
}

function failureCheck(call: string, text: string, types: readonly string[], library?: string): string {
  if (text.startsWith("panic: ")) {
    if (library) return `${library}.Panics(t, func() { ${call} })`;
    return `func() { defer func() { if recover() == nil { t.Error("want a panic") } }(); ${call} }()`;
  }
  const message = quoted(text.replace("error: ", ""));
  const assignment = `${"_, ".repeat(types.length - 1)}err := ${call}`;
  // The message was not UTF-8, so its text is only an approximation.
  if (text.includes("\ufffd")) return `if ${assignment}; err == nil { t.Error("want an error") }`;
  if (library) return `{ ${assignment}; ${library}.EqualError(t, err, ${message}) }`;
  const report = `t.Errorf("got error %v, want %q", err, ${message})`;
  return `if ${assignment}; err == nil || err.Error() != ${message} { ${report} }`;
}

function resultCheck(call: string, wanted: string[], types: readonly string[], library?: string): string {
  if (library && types.length === 1)
    return wanted[0] === "nil" ? `${library}.Nil(t, ${call})` : equality(library, call, wanted[0], types[0]);
  const names = wanted.map((_, at) => (at === 0 ? "got" : `got${at + 1}`));
  const checks = wanted.map((text, at) =>
    /[})]$/.test(text) ? `!reflect.DeepEqual(${names[at]}, ${text})` : `${names[at]} != ${text}`,
  );
  if (types.length > wanted.length) {
    names.push("err");
    checks.push("err != nil");
  }
  const format = quoted(
    `got ${names.map(() => "%v").join(", ")}, want ${wanted.join(", ").replaceAll("%", "%%")}`,
  );
  const all = names.join(", ");
  return `if ${all} := ${call}; ${checks.join(" || ")} { t.Errorf(${format}, ${all}) }`;
}

/** testify compares types too, which a bare constant lacks. */
function equality(library: string, call: string, wanted = "", type = ""): string {
  const isExact = /^(int|string|bool)$/.test(type) || /[})]$/.test(wanted);
  return `${library}.Equal(t, ${isExact ? wanted : `${type}(${wanted})`}, ${call})`;
}
