// Values in forms that code tends to forget.
import { INHERITED_NAMES } from "../../../core/behaviour/text-edits.ts";
import type { Value } from "../../../core/behaviour/value.ts";
import { BOOLEANS, code, number, string } from "./samples.ts";

const call = (callee: string, ...args: Value[]): Value => ({ kind: "call", callee: code(callee), args });
const withField = (object: Value, key: Value, item: Value): Value =>
  call("Object.assign", object, { kind: "map", entries: [[key, item]] });

/**
 * Objects and arrays that hold the same as a recorded one. Each is written as a call. Being of another kind than the
 * original makes it an odd input, worth a P3 at most.
 */
export function variantsOf(value: Value): Value[] {
  // The length is code, which is never varied, since an array of a billion holes would use up the search's time.
  if (value.kind === "list")
    return [call("Object.assign", value, code(`{ length: ${value.items.length + 1} }`))];
  if (value.kind !== "map") return [];
  const keys = value.entries.slice(-1).map(([key]) => key);
  return [
    call("Object.create", value),
    call("Object.assign", code("Object.create(null)"), value),
    call("Object.assign", code("new (class Custom {})()"), value),
    ...keys.flatMap((key) => ["undefined", "null"].map((absent) => withField(value, key, code(absent)))),
  ];
}

/** How code asks for a kind of value, and values that would tell. */
const KINDS: [RegExp, Value[] | ((value: Value) => Value[])][] = [
  [/\b(null|undefined|void)\b|\?[?.]|\|\||![\w$]|if \([\w$.]+(\)| &&)/g, [code("null"), code("undefined")]],
  [/\b(null|undefined|void|Boolean|boolean)\b|\?\?/g, [number(0), string(""), ...BOOLEANS]],
  [
    /\b(number|Number|isNaN|isFinite|string|String|toString)\b/g,
    [number(7), number(Number.NaN), string("7")],
  ],
  [
    /\b(isArray|concat|flat)\b/g,
    (value) => [[], [value], [value, string("b")]].map((items) => ({ kind: "list", items })),
  ],
  [/object\b/gi, ["{}", "[]", "null", "new Date(0)", "/a/"].map(code)],
  [/__proto__|hasOwn|create\(null|\bin\b/g, INHERITED_NAMES.map(string)],
  [/\bDate\b/g, [code("new Date(0)"), code("new Date(NaN)")]],
  [/\bRegExp\b/g, [code("/a/g")]],
  [/\bbigint\b/gi, [code("7n")]],
  [/\bsymbol\b/gi, [code('Symbol("a")'), code('{ [Symbol("a")]: 1 }')]],
  [/["']function["']/g, [code("() => 1")]],
  [/\b(Map|Set|iterator)\b/g, [code('new Map([["a", 1]])'), code("new Set([1])")]],
  [/Buffer\b|\bUint8Array\b/g, [code('Buffer.from("a")'), code("new Uint8Array([97])")]],
  [/\bError\b(?!\()/g, [code('new Error("a")')]],
];

/** For the kinds that one version of some lines asks for more often than the other. */
export function strangersBetween(before: string, after: string): (value: Value) => Value[] {
  const asked = KINDS.filter(([sign]) => before.match(sign)?.length !== after.match(sign)?.length);
  return (value) => asked.flatMap(([, values]) => (Array.isArray(values) ? values : values(value)));
}
