// Writes calls and assertions as Python.
import { partsOf } from "../../../core/behaviour/parts.ts";
import type { Arguments, Outcome, Value } from "../../../core/behaviour/value.ts";
import { code } from "./literals.ts";

const OPERATORS = new Map(
  `eq:== ne:!= lt:< le:<= gt:> ge:>= add:+ sub:- mul:* truediv:/ floordiv:// mod:% pow:** and:& or:| xor:^`
    .split(" ")
    .map((pair) => [`__${pair.split(":")[0]}__`, pair.split(":")[1]]),
);
const BUILT_IN = /^__(abs|bool|float|format|int|iter|len|next|repr|str|setattr)__$/;
const NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;
const SHORT_ESCAPES: Record<string, string> = {
  "\n": "\\n",
  "\r": "\\r",
  "\t": "\\t",
  "\\": "\\\\",
  '"': '\\"',
};
const NOT_ASCII = /[^ -~]|["\\]/gu;
const UNPRINTABLE = /(?! )[\p{C}\p{Z}"\\]/gu;

export function render(value: Value): string {
  switch (value.kind) {
    case "boolean":
      return value.value ? "True" : "False";
    case "number":
      return renderNumber(value);
    case "string":
      return value.type === "bytes" ? renderBytes(value.value) : quote(value.value, UNPRINTABLE);
    case "list":
      return renderList(value);
    case "map":
      return `{${value.entries.map(([key, item]) => `${render(key)}: ${render(item)}`).join(", ")}}`;
    case "code":
      return value.text;
    case "name":
      return value.name;
    case "member":
      return `${operand(value.object)}.${value.name}`;
    case "used":
      return renderHistory(value);
    default:
      return value.callee.kind === "member"
        ? renderMethod(operand(value.callee.object), value.callee.name, value)
        : `${operand(value.callee)}(${renderArguments(value).join(", ")})`;
  }
}

/** The call, and where the tests define what it names. */
export function renderWithSources(call: Value): string {
  const sources = partsOf(call).flatMap(({ value }) =>
    value.kind === "code" && value.source ? `${value.text} at ${value.source.file}:${value.source.line}` : [],
  );
  return sources.length > 0 ? `${render(call)}  # ${[...new Set(sources)].join(", ")}` : render(call);
}

function renderHistory({ object, calls }: Extract<Value, { kind: "used" }>): string {
  if (calls.length === 0) return render(object);
  if (object.kind === "used") return renderHistory({ ...object, calls: [...object.calls, ...calls] });
  // An object that is made within one of the steps must not take this one's name.
  const inner = partsOf({ kind: "used", object: code(""), calls }).slice(1);
  const count = inner.filter(({ value }) => value.kind === "used").length;
  const name = count > 0 ? `it${count + 1}` : "it";
  const steps = calls.map((use) =>
    renderMethod(use.on ? operand(use.on).replace("it", name) : name, use.name, use),
  );
  return `[${name} := ${render(object)}, ${steps.join(", ")}][0]`;
}

/** A string literal that means the same in any source encoding. */
export const asciiLiteral = (text: string): string => quote(text, NOT_ASCII);

function quote(text: string, escaped: RegExp): string {
  const escapeOne = (character: string): string => {
    const point = character.codePointAt(0) ?? 0;
    const [mark, width] = point < 0x100 ? ["x", 2] : point < 0x10000 ? ["u", 4] : ["U", 8];
    return SHORT_ESCAPES[character] ?? `\\${mark}${point.toString(16).padStart(width, "0")}`;
  };
  return `"${text.replace(escaped, escapeOne)}"`;
}

/** A neighbour may have a character that is no byte, and the replayer takes its UTF-8. */
function renderBytes(text: string): string {
  return `b${asciiLiteral(text.replace(/[\u0100-\u{10ffff}]/gu, (wide) => Buffer.from(wide).toString("latin1")))}`;
}

function renderNumber({ text, isInteger, type }: Extract<Value, { kind: "number" }>): string {
  if (type === "Decimal") return `Decimal("${text}")`;
  if (/NaN|Infinity/.test(text)) return `float("${text.toLowerCase().replace("infinity", "inf")}")`;
  return isInteger || /[.e]/.test(text) ? text : `${text}.0`;
}

function renderList({ items, type }: Extract<Value, { kind: "list" }>): string {
  const listed = items.map(render).join(", ");
  if (type === "tuple") return `(${listed}${items.length === 1 ? "," : ""})`;
  if (type === "set") return items.length > 0 ? `{${listed}}` : "set()";
  if (type === "iterator") return `iter([${listed}])`;
  return type === "frozenset" ? `frozenset([${listed}])` : `[${listed}]`;
}

function renderArguments({ args, named = [] }: Arguments): string[] {
  const keyword = ([name, value]: [string, Value]): string =>
    NAME.test(name) ? `${name}=${render(value)}` : `**{${asciiLiteral(name)}: ${render(value)}}`;
  return [...args.map(render), ...named.map(keyword)];
}

/** A special method is written as the syntax that calls it. */
function renderMethod(receiver: string, name: string, given: Arguments): string {
  const all = renderArguments(given);
  const [only] = all.length === 1 ? given.args : [];
  if (only && OPERATORS.has(name)) return `${receiver} ${OPERATORS.get(name)} ${operand(only)}`;
  if (only && name === "__contains__") return `${operand(only)} in ${receiver}`;
  if (only && name === "__getitem__") return `${receiver}[${all}]`;
  if (only?.kind === "string" && name === "__getattr__")
    return NAME.test(only.value) ? `${receiver}.${only.value}` : `getattr(${receiver}, ${all})`;
  if (BUILT_IN.test(name)) return `${name.slice(2, -2)}(${[receiver, ...all].join(", ")})`;
  return `${receiver}${name === "__call__" ? "" : `.${name}`}(${all.join(", ")})`;
}

/** In brackets, where it would otherwise bind to what stands beside it. */
function operand(value: Value): string {
  const name = value.kind === "call" && value.callee.kind === "member" ? value.callee.name : "";
  const isLoose = OPERATORS.has(name) || name === "__contains__" || /^lambda\b/.test(render(value));
  return isLoose ? `(${render(value)})` : render(value);
}

export function assertion(call: Value, outcome: Outcome, testText: string): string | undefined {
  if (outcome.kind === "skipped" || outcome.usedChance) return undefined;
  const isUnittest = /\bself\.assert[A-Z]/.test(testText);
  const text = outcome.isAwaited ? `await ${operand(call)}` : render(call);
  if (outcome.kind === "threw") {
    const [error] = outcome.text.split(":");
    const statement = outcome.isDrained ? `list(${text})` : text;
    return `with ${isUnittest ? "self.assertRaises" : "pytest.raises"}(${error}): ${statement}`;
  }
  if (!outcome.isLiteral) return undefined;
  const actual = outcome.isDrained ? `list(${text})` : text;
  const expected = outcome.isDrained ? outcome.text.replace(/^iter\((.*)\)$/s, "$1") : outcome.text;
  const isSingleton = /^(None|True|False)$/.test(expected);
  if (isUnittest) return `self.${isSingleton ? "assertIs" : "assertEqual"}(${actual}, ${expected})`;
  return `assert ${actual === render(call) ? operand(call) : actual} ${isSingleton ? "is" : "=="} ${expected}`;
}
