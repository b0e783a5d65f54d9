// The small edits that turn one value into a neighbour of the same type.
import type { Chance } from "./chance.ts";
import type { Value } from "./value.ts";

/** The constants of the code under comparison. A boundary is most likely at one that the change touched. */
export interface Constants {
  numbers: readonly number[];
  strings: readonly string[];
}

export interface EditContext {
  /** Those on the changed lines, and those of the functions around them. */
  touched: Constants;
  nearby: Constants;
  /**
   * Those that the same call has elsewhere, keys included. A result often turns on two of them being equal.
   */
  own: Constants;
  /** What other calls have in this place. */
  peers: readonly Value[];
  chance: Chance;
}

export interface Edit {
  value: Value;
  /** No recorded call suggests that it is a valid input. A difference on it may matter to nobody. */
  isOdd?: boolean;
}

type Of<Kind> = Extract<Value, { kind: Kind }>;

const SAMPLE = 6;
const LONGEST_STRING = 2000;
const ODD_CHARACTERS = ["\n", "\r\n", "\t", "é", "😀", "\\", "%", '"', "$&", "\u00a0", "İ", "٣"];
const PUNCTUATION = [..."-_.,:/+=&?#@*()[]{}<>'| 01aZ"];
const RESERVED_NAMES = ["constructor", "__proto__", "toString"];

/** A sample, which differs from one call to the next. */
export function editsOf(value: Value, context: EditContext): Edit[] {
  const borrowed = context.chance.some(context.peers, SAMPLE).map((peer) => ({ value: peer }));
  switch (value.kind) {
    case "boolean":
      return [{ value: { ...value, value: !value.value } }, ...borrowed];
    case "number":
      return [...numberEdits(value, context), ...borrowed];
    case "string":
      return [...stringEdits(value, context), ...borrowed];
    case "list":
      return [...listEdits(value, context), ...borrowed];
    case "map":
      return [...mapEdits(value, context), ...borrowed];
    case "used":
      return resized(value.calls, context.chance).map((calls) => ({ value: { ...value, calls } }));
    default:
      return borrowed;
  }
}

function constantsOf<Kind extends keyof Constants>(
  kind: Kind,
  context: EditContext,
): Constants[Kind][number][] {
  const { touched, nearby, chance } = context;
  const sample = (constants: Constants): Constants[Kind][number][] =>
    chance.some<Constants[Kind][number]>(constants[kind], SAMPLE);
  return [...sample(touched), ...sample(nearby)];
}

function numberEdits(value: Of<"number">, context: EditContext): Edit[] {
  const seen = [value, ...context.peers].flatMap((peer) => (peer.kind === "number" ? Number(peer.text) : []));
  const [own = 0] = seen;
  const constants = [...constantsOf("numbers", context), ...context.chance.some(context.own.numbers, 2)];
  const scale = 10 ** context.chance.below(13);
  const candidates = [
    ...[0, 1, -1, 2, own + 1, own - 1, -own, own * 2, own * 10, own / 2, Math.trunc(own / 2), own + 0.5, 0.5],
    ...constants.flatMap((constant) => [constant, constant - 1, constant + 1, -constant, constant - 0.01]),
    ...constants.flatMap((constant) => [constant * 1.5, constant * (context.chance.one(constants) ?? 1)]),
    ...[scale, scale - 1, context.chance.below(Math.min(2 ** 31, Math.abs(own) * 2 + 10)), own / scale],
    ...[Number.NaN, Number.POSITIVE_INFINITY],
  ];
  const isOdd = (number: number): boolean =>
    !Number.isFinite(number) ||
    (number < 0 && seen.every((other) => other >= 0)) ||
    (!Number.isInteger(number) && seen.every(Number.isInteger));
  return candidates
    .filter((number) => Number.isSafeInteger(number) || !value.isInteger)
    .map((number) => (Number.isSafeInteger(number) ? number : Number(number.toPrecision(15))))
    .map((number) => ({
      value: { ...value, text: String(number) },
      isOdd: isOdd(number),
    }));
}

function stringEdits(value: Of<"string">, context: EditContext): Edit[] {
  const { chance } = context;
  const text = value.value;
  const others = context.peers.flatMap((peer) => (peer.kind === "string" ? peer.value : []));
  const pieces = piecesOf(text);
  const other = piecesOf(chance.one(others) ?? text);
  const anywhere = (): number => chance.below(pieces.length);
  const putIn = (piece: string): string[] => [
    piece + text,
    text + piece,
    pieces.toSpliced(chance.below(pieces.length + 1), 0, piece).join(""),
    pieces.toSpliced(anywhere(), 1, piece).join(""),
  ];
  const constants = constantsOf("strings", context);
  const cut = anywhere();
  const plain = [
    ...["", ` ${text}`, `${text} `, text.toUpperCase(), text.toLowerCase(), text + text],
    ...[[...text].slice(1), [...text].slice(0, -1), pieces.slice(0, cut), pieces.slice(cut)].map(joined),
    ...[pieces.toSpliced(anywhere(), 1), pieces.toSpliced(cut, 0, pieces[cut] ?? "")].map(joined),
    joined([...pieces.slice(0, cut), ...other.slice(cut)]),
    ...[text.replace("+", "-"), text.replace("-", "+"), text.startsWith("-") ? text.slice(1) : `-${text}`],
    ...numeralEdits(pieces, context).map(joined),
    ...constants.flatMap((constant) =>
      chance.some([constant, ...putIn(constant)], context.touched.strings.includes(constant) ? 5 : 2),
    ),
    ...Array.from({ length: SAMPLE }, () => recombined(pieces, others, context)).flat(),
    ...[chance.one(other), chance.one(PUNCTUATION), chance.one(PUNCTUATION)].flatMap((piece = "") =>
      putIn(piece),
    ),
  ];
  const odd = [
    ...putIn(chance.one(ODD_CHARACTERS) ?? ""),
    ...putIn("\n"),
    ...putIn(chance.one(RESERVED_NAMES) ?? ""),
  ];
  const editTo = (isOdd: boolean) => (edited: string) => ({ value: { ...value, value: edited }, isOdd });
  return [...plain.map(editTo(false)), ...odd.map(editTo(true))].filter(
    (edit) => edit.value.value.length <= LONGEST_STRING,
  );
}

const joined = (pieces: readonly string[]): string => pieces.join("");

/** Runs of digits, runs of letters, and each other character by itself. */
export function piecesOf(text: string): string[] {
  return text.match(/\d+|\p{L}+|./gsu) ?? [];
}

/**
 * Edits that tend to stay within the grammar of a text, because they take their pieces from texts that fit
 * it.
 */
function recombined(pieces: readonly string[], others: readonly string[], context: EditContext): string[] {
  const { chance, own } = context;
  const at = chance.below(pieces.length);
  const piece = pieces[at] ?? "";
  const other = piecesOf(chance.one(others) ?? "");
  const from = chance.below(other.length);
  const fragment = other.slice(from, from + 1 + chance.below(4));
  const near = [...piecesOf(chance.one(own.strings) ?? ""), ...constantsOf("strings", context)];
  const alike = chance.one(near.filter((one) => classOf(one) === classOf(piece))) ?? piece;
  const letters = [...piece];
  const place = chance.below(letters.length);
  const letter = letters[place] ?? "";
  const respelled = chance.one(["", letter + letter, letter.toUpperCase(), letter.toLowerCase()]) ?? "";
  return [
    pieces.toSpliced(chance.below(pieces.length + 1), 0, ...fragment),
    pieces.toSpliced(at, 1 + chance.below(2), ...fragment),
    [...pieces, ...fragment],
    pieces.toSpliced(at, 1, alike),
    pieces.toSpliced(at, 1, joined(letters.toSpliced(place, 1, respelled))),
  ].map(joined);
}

export function classOf(piece: string): "digits" | "letters" | "sign" {
  return /^\d+$/.test(piece) ? "digits" : /^\p{L}+$/u.test(piece) ? "letters" : "sign";
}

/** A numeral keeps its width where it has a leading zero, as in a date. */
function numeralEdits(pieces: readonly string[], context: EditContext): string[][] {
  const places = [...pieces.keys()].filter((at) => /^\d{1,15}$/.test(pieces[at] ?? ""));
  return context.chance.some(places, 2).flatMap((at) => {
    const digits = pieces[at] ?? "";
    const constants = context.chance.some(constantsOf("numbers", context), 2);
    const random = context.chance.below(10 ** Math.min(9, digits.length));
    const numbers = [
      0,
      Number(digits) + 1,
      Number(digits) - 1,
      random,
      ...constants.flatMap((n) => [n, n + 1]),
    ];
    const numerals = numbers
      .filter((number) => number >= 0)
      .map((number) => String(number).padStart(digits.startsWith("0") ? digits.length : 1, "0"));
    return [...numerals, `0${digits}`, `${digits}.5`, "9".repeat(digits.length)].map((one) =>
      pieces.with(at, one),
    );
  });
}

function resized<T>(items: readonly T[], chance: Chance): T[][] {
  const at = chance.below(items.length);
  const again = items.slice(at, at + 1);
  return [[], again, items.toSpliced(at, 1), [...items, ...again], [...items, ...items], items.toReversed()];
}

function listEdits(value: Of<"list">, { peers, chance }: EditContext): Edit[] {
  if (value.isFixed) return [];
  const others = peers.flatMap((peer) =>
    peer.kind === "list" && peer.type === value.type ? peer.items : [],
  );
  const longer = chance.some(others, 2).map((item) => [...value.items, item]);
  return [...resized(value.items, chance), ...longer].map((items) => ({ value: { ...value, items } }));
}

function mapEdits(value: Of<"map">, context: EditContext): Edit[] {
  if (value.isFixed) return [];
  const { peers, chance } = context;
  const { entries } = value;
  const maps = [value, ...peers].flatMap((peer) =>
    peer.kind === "map" && peer.type === value.type ? peer : [],
  );
  const has = (map: Of<"map">, key: Value): boolean =>
    map.entries.some(([own]) => JSON.stringify(own) === JSON.stringify(key));
  const absent = maps.flatMap((map) => map.entries).filter(([key]) => !has(value, key));
  const at = chance.below(entries.length);
  const [key, item] = entries[at] ?? [];
  // A key that every call gives is most likely required.
  const isRequired = key !== undefined && maps.every((map) => has(map, key));
  const renamed = key?.kind === "string" ? chance.some(stringEdits(key, { ...context, peers: [] }), 3) : [];
  const editTo = (edited: Of<"map">["entries"], isOdd = false): Edit => ({
    value: { ...value, entries: edited },
    isOdd,
  });
  return [
    editTo([], isRequired),
    editTo(entries.toSpliced(at, 1), isRequired),
    ...chance.some(absent, SAMPLE).map((entry) => editTo([...entries, entry])),
    ...renamed.flatMap((edit) =>
      item && !has(value, edit.value) ? editTo(entries.with(at, [edit.value, item]), true) : [],
    ),
  ];
}
