// The vocabulary in which dialects say what an assertion's operands mean.
import type { SgNode } from "@ast-grep/napi";
import { partsOf } from "../nodes.ts";
import type { AssertionKind, WrittenAssertion } from "./dialect.ts";

export type AssertionMeaning = Omit<WrittenAssertion, "node">;
export type AssertionReader = (operands: readonly string[]) => AssertionMeaning;

/** Each key lists, with spaces between, the names that share its value. */
export function byName<Value>(table: Readonly<Record<string, Value>>): ReadonlyMap<string, Value> {
  return new Map(
    Object.entries(table).flatMap(([names, value]) => names.split(" ").map((name) => [name, value] as const)),
  );
}

export function argumentsOf(call: SgNode): SgNode[] {
  const list = call.field("arguments");
  return list ? partsOf(list) : [];
}

/** The code of each argument. */
export function operandsOf(call: SgNode): string[] {
  return argumentsOf(call).map((argument) => argument.text());
}

export const fails: AssertionReader = () => ({ demand: "fail" });

export function subjectOnly(demand: AssertionKind): AssertionReader {
  return ([actual]) => ({ demand, actual });
}

export function subjectFirst(demand: AssertionKind): AssertionReader {
  return ([actual, expected]) => ({ demand, actual, expected });
}

export function expectedFirst(demand: AssertionKind): AssertionReader {
  return ([expected, actual]) => ({ demand, actual, expected });
}

export function equalTo(expected: string): AssertionReader {
  return ([actual]) => ({ demand: "equal", actual, expected });
}

export function comparedBy(operator: string): AssertionReader {
  return ([left, right]) => ({ demand: "true", actual: `${left} ${operator} ${right}` });
}

export function not(reader: AssertionReader): AssertionReader {
  return (operands) => {
    const reading = reader(operands);
    return { ...reading, negated: !reading.negated };
  };
}

const PLAIN_VALUE = /^(-?\d[\w.]*|"[^"]*"|true|false|nil|null)$/;

/** People write the two sides of an equality in either order, whatever the library asks for. */
export function equality(reader: AssertionReader): AssertionReader {
  return (operands) => {
    const { actual = "", expected = "", ...rest } = reader(operands);
    const isReversed = PLAIN_VALUE.test(actual) && !PLAIN_VALUE.test(expected);
    return isReversed ? { ...rest, actual: expected, expected: actual } : { ...rest, actual, expected };
  };
}

/** Makes an equality approximate. The tolerance is the first number in `margin`: `0.1`, `1e-3f`, `within(0.1)`. */
export function within(margin: string | undefined, reading: AssertionMeaning): AssertionMeaning {
  const digits = /(?<![\w.])\.?\d[\d.]*(e[+-]?\d+)?/i.exec(margin ?? "")?.[0];
  if (Number(digits) === 0) return { ...reading, demand: "equal" };
  return { ...reading, demand: "close", tolerance: digits === undefined ? undefined : Number(digits) };
}
