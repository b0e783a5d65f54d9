// Values for a parameter that are made from its type alone. Each kind has one for each turn.
import type { RecordedCall, Value } from "../../../core/behaviour/value.ts";
import type { Callee } from "./replayer.ts";

const NUMBERS = ["3", "10", "1", "100", "0"];
const STRINGS = ["Hello World", "a", "12", "foo_bar-baz", ""];

const inTurn = (samples: readonly string[], turn: number): string => samples[turn % samples.length] ?? "";

export function sampleNumber(type: string, isInteger: boolean, turn: number): Value {
  return { kind: "number", type, isInteger, text: inTurn(NUMBERS, turn) };
}

export function sampleString(type: string, turn: number): Value {
  return { kind: "string", type, value: inTurn(STRINGS, turn) };
}

export function sampleBoolean(turn: number): Value {
  return { kind: "boolean", value: turn % 2 === 0 };
}

/** Undefined if any of them is. */
export function allOf(values: readonly (Value | undefined)[]): Value[] | undefined {
  const known = values.flatMap((value) => value ?? []);
  return known.length === values.length ? known : undefined;
}

/** Where the tests make calls, one more is enough to fill a list or an option that they all leave empty. */
export function sampleCalls(
  callee: Callee,
  recorded: readonly RecordedCall[],
  argumentsFor: (turn: number) => (Value | undefined)[],
): Value[] {
  return [...NUMBERS.keys()].slice(0, recorded.length > 0 ? 1 : undefined).flatMap((turn): Value[] => {
    const args = allOf(argumentsFor(turn));
    return args ? [{ kind: "call", callee, args }] : [];
  });
}

/** Whether a number is within the range of its integer type, and a string is valid Unicode. */
export function isRepresentable(value: Value): boolean {
  if (value.kind === "string") return !/\p{Surrogate}/u.test(value.value);
  if (value.kind !== "number" || !value.isInteger) return true;
  if (!/^-?\d+$/.test(value.text)) return false;
  // Go's uint8 and Rust's &u8 alike. The range of a named type is checked when the call is made.
  const [isKnown, sign, bits] = /\b([iu])(?:i?nt|size)?(\d*)$/.exec(value.type ?? "") ?? [];
  const wrap = sign === "u" ? BigInt.asUintN : BigInt.asIntN;
  return !isKnown || wrap(Number(bits || 64), BigInt(value.text)) === BigInt(value.text);
}
