// Calls and assertions as Rust source.
import type { Outcome, Value } from "../../../core/behaviour/value.ts";
import { partsOfCall } from "../compiled/replayer.ts";

const ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t", "\\": "\\\\" };
const NON_FINITE: Record<string, string> = { NaN: "NAN", Infinity: "INFINITY", "-Infinity": "NEG_INFINITY" };
/** A string, a character, a finite number or a boolean, as `{:?}` shows it. */
const SCALAR = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)+'|-?\d[\d.e-]*|true|false/g;

/** A value's type, without the references and boxes before it. */
export function bareTypeOf(value: Value): string {
  return /\w*$/.exec(("type" in value && value.type) || "")?.[0] ?? "";
}

/** Bytes that hold text are recorded as a string. */
export function isBytes(value: Value): boolean {
  return value.kind === "string" && /^(slice|Vec)$/.test(bareTypeOf(value));
}

function quoted(text: string, mark = '"'): string {
  const escaped = text.replace(/[\\"'\p{C}\p{Zl}\p{Zp}]/gu, (character) => {
    if (/["']/.test(character)) return character === mark ? `\\${mark}` : character;
    return ESCAPES[character] ?? `\\u{${character.codePointAt(0)?.toString(16)}}`;
  });
  return `${mark}${escaped}${mark}`;
}

export function render(call: Value): string {
  const { callee, args } = partsOfCall(call);
  const [receiver, ...rest] = args;
  const listOf = (values: readonly Value[]): string => `(${values.map(literalOf).join(", ")})`;
  if (callee.type !== "method" || !receiver) return `${callee.name}${listOf(args)}`;
  const suffix = receiver.kind === "number" && !NON_FINITE[receiver.text] ? `_${bareTypeOf(receiver)}` : "";
  const text = `${bareLiteralOf(receiver)}${suffix}`;
  return `${text.startsWith("-") ? `(${text})` : text}.${callee.name.split("::").at(-1)}${listOf(rest)}`;
}

function literalOf(value: Value): string {
  const prefixes = (("type" in value && value.type) || "").match(/&mut |&|into /g) ?? [];
  // The literals of these are references already.
  const isReference = value.kind === "string" && /^(str|slice)$/.test(bareTypeOf(value));
  const own = isReference && prefixes.at(-1) === "&" ? prefixes.slice(0, -1) : prefixes;
  const bare = bareLiteralOf(value);
  return own.reduceRight(
    (text, prefix) => (prefix === "into " ? `Into::into(${text})` : `${prefix}${text}`),
    isReference && own.at(-1) === "&mut " ? `${bare}.to_vec()` : bare,
  );
}

function bareLiteralOf(value: Value): string {
  const type = bareTypeOf(value);
  switch (value.kind) {
    case "boolean":
      return String(value.value);
    case "number":
      if (NON_FINITE[value.text]) return `${type}::${NON_FINITE[value.text]}`;
      return value.isInteger || /[.e]/.test(value.text) ? value.text : `${value.text}.0`;
    case "string": {
      const text = quoted(value.value, type === "char" ? "'" : '"');
      if (type === "String") return `String::from(${text})`;
      return isBytes(value) ? `${text}.as_bytes()${type === "Vec" ? ".to_vec()" : ""}` : text;
    }
    case "list":
      return listLiteral(type, value.items.map(literalOf));
    case "map":
      return listLiteral(
        type,
        value.entries.map((entry) => `(${entry.map(literalOf).join(", ")})`),
      );
    default:
      return "";
  }
}

function listLiteral(type: string, items: readonly string[]): string {
  const all = items.join(", ");
  if (type === "Option") return items.length > 0 ? `Some(${all})` : "None";
  if (type === "tuple") return `(${all}${items.length === 1 ? "," : ""})`;
  if (type === "Vec") return `vec![${all}]`;
  return type === "slice" || type === "array" ? `[${all}]` : `${type}::from([${all}])`;
}

export function assertion(call: Value, outcome: Outcome): string | undefined {
  if (outcome.kind === "skipped") return undefined;
  const { text, kind, isLiteral } = outcome;
  const made = render(call);
  if (kind === "threw") {
    if (text.startsWith("panic: ")) return `assert!(std::panic::catch_unwind(|| ${made}).is_err());`;
    if (!text.startsWith("Err: ")) return `assert!(${made}.is_err());`;
    return `assert_eq!(${made}.err().unwrap().to_string(), ${quoted(text.slice("Err: ".length))});`;
  }
  if (!isLiteral || /^(Ok\()?\(\)\)?$/.test(text)) return undefined;
  const inner = /^Ok\((.*)\)$/s.exec(text)?.[1];
  const [actual, wanted] = inner ? [`${made}.ok().unwrap()`, inner] : [made, text];
  // A literal equals a `String` or a `Vec` only at the top, so anything more nested is compared as it prints.
  const outline = wanted.replace(SCALAR, (scalar) => (scalar.startsWith('"') ? "s" : "x"));
  const isComparable = /^([sx]|None|\[[sx](, [sx])*\]|(Some)?\(x(, x)*\))$/.test(outline);
  return isComparable
    ? `assert_eq!(${actual}, ${wanted});`
    : `assert_eq!(format!("{:?}", ${actual}), ${quoted(wanted)});`;
}
