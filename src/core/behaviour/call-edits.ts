// Edits of a call as a whole.
import type { Chance } from "./chance.ts";
import type { Constants } from "./edit.ts";
import { type Part, rewrite } from "./parts.ts";
import { classOf, piecesOf } from "./text-edits.ts";
import type { Value } from "./value.ts";

/** The numbers and strings among these parts, and the keys of their maps. */
export function constantsAmong(parts: readonly Part[]): Constants {
  const values = parts.flatMap(({ value }) =>
    value.kind === "map" ? value.entries.map(([key]) => key) : value,
  );
  return {
    numbers: values.flatMap((value) => (value.kind === "number" ? Number(value.text) : [])),
    strings: values.flatMap((value) => (value.kind === "string" ? value.value : [])),
  };
}

/** Changes a word or numeral wherever it occurs: `satisfies("1.3.0", "^1.2.0")` with each 1 made a 0. */
export function substitute(
  call: Value,
  own: Constants,
  touched: Constants,
  chance: Chance,
): Value | undefined {
  const words = own.strings.flatMap(piecesOf).filter((piece) => classOf(piece) !== "sign");
  const word = chance.one(words);
  if (word === undefined || words.indexOf(word) === words.lastIndexOf(word)) return undefined;
  const others =
    classOf(word) === "digits"
      ? ["0", "10", `${word}0`, ...touched.numbers.filter(Number.isSafeInteger).map(String)]
      : [word.toUpperCase(), ...touched.strings, ...words].filter((one) => classOf(one) === "letters");
  const other = chance.one(others) ?? word;
  return rewrite(call, (part) => replaced(part, word, other));
}

function replaced(value: Value, word: string, other: string): Value {
  if (value.kind === "string") {
    const pieces = piecesOf(value.value).map((piece) => (piece === word ? other : piece));
    return { ...value, value: pieces.join("") };
  }
  if (value.kind !== "map" || value.isFixed) return value;
  return { ...value, entries: value.entries.map(([key, item]) => [replaced(key, word, other), item]) };
}

/** The call with optional arguments that it leaves out, and that another call of the same function gives. */
export function withArgumentsOf(other: Value, call: Value, chance: Chance): Value | undefined {
  if (call.kind !== "call" || other.kind !== "call") return undefined;
  const { args, named = [] } = call;
  if (other.args.length > args.length && named.length === 0)
    return { ...call, args: [...args, ...other.args.slice(args.length)] };
  const absent = other.named?.filter(([name]) => named.every(([own]) => own !== name));
  const added = other.args.length === args.length ? chance.one(absent ?? []) : undefined;
  return added && { ...call, named: [...named, added] };
}

/** Puts one value in the place of another wherever that stands, as a key too, so that parts which agreed still do. */
export function replaceEverywhere(call: Value, old: Value, other: Value): Value {
  const written = JSON.stringify(old);
  const swap = (value: Value): Value =>
    value.kind === old.kind && JSON.stringify(value) === written ? other : value;
  return rewrite(call, (part) =>
    swap(
      part.kind === "map" ? { ...part, entries: part.entries.map(([key, item]) => [swap(key), item]) } : part,
    ),
  );
}
