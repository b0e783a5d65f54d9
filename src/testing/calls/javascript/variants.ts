// Objects and arrays that hold the same as a recorded one, in a form that code tends to forget.
import type { Value } from "../../../core/behaviour/value.ts";
import { code, number, string } from "./samples.ts";

const call = (callee: string, ...args: Value[]): Value => ({ kind: "call", callee: code(callee), args });
const withField = (object: Value, key: Value, item: Value): Value =>
  call("Object.assign", object, { kind: "map", entries: [[key, item]] });

/** Each is written as a call. Being of another kind than the original makes it an odd input, worth a P3 at most. */
export function variantsOf(value: Value): Value[] {
  if (value.kind === "list") return [withField(value, string("length"), number(value.items.length + 1))];
  if (value.kind !== "map") return [];
  const keys = value.entries.slice(-1).map(([key]) => key);
  return [
    call("Object.create", value),
    call("Object.assign", code("new (class Custom {})()"), value),
    ...keys.flatMap((key) => ["undefined", "null"].map((absent) => withField(value, key, code(absent)))),
  ];
}
