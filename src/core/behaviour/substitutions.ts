// Edits of a whole call, which keep equal parts equal: `satisfies("1.3.0", "^1.2.0")` with each 1 made a 0.
import { groupBy } from "../lists.ts";
import type { Chance } from "./chance.ts";
import { type Constants, classOf, piecesOf } from "./edits.ts";
import { type Part, rewrite } from "./parts.ts";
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

/** The call, with another word or numeral wherever it has one that occurs more than once. */
export function substitutionsOf(call: Value, own: Constants, touched: Constants, chance: Chance): Value[] {
  const words = own.strings.flatMap(piecesOf).filter((piece) => classOf(piece) !== "sign");
  const repeated = [...groupBy(words, (word) => word)].filter(([, uses]) => uses.length > 1);
  return chance.some(repeated, 2).flatMap(([word]) => {
    const others =
      classOf(word) === "digits"
        ? ["0", "10", `${word}0`, ...touched.numbers.filter(Number.isSafeInteger).map(String)]
        : [word.toUpperCase(), ...touched.strings, ...words].filter((one) => classOf(one) === "letters");
    return chance.some(others, 3).map((other) => rewrite(call, (part) => replaced(part, word, other)));
  });
}

function replaced(value: Value, word: string, other: string): Value {
  if (value.kind === "string") {
    const pieces = piecesOf(value.value).map((piece) => (piece === word ? other : piece));
    return { ...value, value: pieces.join("") };
  }
  if (value.kind !== "map" || value.isFixed) return value;
  return { ...value, entries: value.entries.map(([key, item]) => [replaced(key, word, other), item]) };
}
