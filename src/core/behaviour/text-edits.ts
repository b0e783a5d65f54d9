// Small edits of a text. Most take their pieces from the code or from other calls, and so tend to keep its format.
import type { Weighted } from "./chance.ts";
import { type EditContext, someConstant } from "./edit.ts";

/** Is given a text in pieces, and gives the edited pieces. */
type TextEdit = (pieces: readonly string[], context: EditContext) => readonly string[];

const LONGEST_TEXT = 2000;
const PUNCTUATION = [..."-_.,:/+=&?#@*()[]{}<>'| 01aZ"];
/** Every object seems to have these keys. */
export const INHERITED_NAMES = ["constructor", "__proto__", "toString", "length"];
const ODD_PIECES = [
  ...["\n", "\n", "\r\n", "\r", "\t", "\0", "\\", "\\", "%", "%20", "%2F", '"', "$&"],
  ...["é", "É", "e\u0301", "ß", "中", "😀", "\u00a0", "İ", "٣"],
];
/** The backslash comes up most often, since so many formats escape with it. */
const SIGNS = [..."\\".repeat(3), ...`"';!$%^~`, ...PUNCTUATION.filter((piece) => classOf(piece) === "sign")];
const BRACKETS = ["()", "[]", "{}", "<>", '""', "''", "``", "  "];
/** Words that code may take for something other than a word. */
const LITERALS = "0 1 007 -1 1.5 1e3 0x1f 9007199254740993 true false null A a".split(" ");

/** Runs of digits, runs of letters, and each other character by itself. */
export function piecesOf(text: string): string[] {
  return text.match(/\d+|\p{L}+|./gsu) ?? [];
}

export function classOf(piece: string): "digits" | "letters" | "sign" {
  return /^\d+$/.test(piece) ? "digits" : /^\p{L}+$/u.test(piece) ? "letters" : "sign";
}

/** One edit, chosen by chance. The text may come out as it was. */
export function editText(text: string, context: EditContext): { text: string; isOdd: boolean } {
  const edit = context.chance.weighted(context.isBold ? ALL_EDITS : EDITS) ?? restyle;
  const edited = edit(piecesOf(text), context).join("");
  if (edited.length > LONGEST_TEXT) return { text, isOdd: false };
  return {
    text: edited,
    isOdd:
      edit === addOddPiece ||
      BOLD_EDITS.some(([, bold]) => bold === edit) ||
      (edit !== flipSign && context.peers.isOddText(edited)),
  };
}

const restyle: TextEdit = (pieces, { chance }) => {
  const text = pieces.join("");
  return [chance.one([` ${text}`, `${text} `, text.toUpperCase(), text.toLowerCase(), text + text]) ?? ""];
};

const empty: TextEdit = () => [];

const flipSign: TextEdit = (pieces, { chance }) => {
  const at = chance.one(placesOf(pieces, (piece, place) => isSignOfNumber(piece, pieces[place + 1])));
  if (at !== undefined) return pieces.with(at, pieces[at] === "-" ? "+" : "-");
  return classOf(pieces[0] ?? "") === "digits" ? ["-", ...pieces] : pieces;
};

const shorten: TextEdit = (pieces, { chance }) => {
  const at = chance.below(pieces.length);
  const characters = [...pieces.join("")];
  const ends = [characters.slice(1), characters.slice(0, -1), pieces.slice(0, at), pieces.slice(at)];
  return (chance.oneIn(2) && chance.one(ends)) || pieces.toSpliced(at, 1 + chance.below(3));
};

/** As "a.b" becomes "a.b.b". */
const repeatSpan: TextEdit = (pieces, { chance }) => {
  const at = chance.below(pieces.length);
  return pieces.toSpliced(at, 0, ...pieces.slice(at, at + 1 + chance.below(chance.oneIn(2) ? 2 : 8)));
};

const borrowSpan: TextEdit = (pieces, { chance, peers }) => {
  const other = piecesOf(chance.one(peers.texts) ?? "");
  const [from, at] = [chance.below(other.length), chance.below(pieces.length + 1)];
  const span = other.slice(from, from + 1 + chance.below(4));
  if (chance.oneIn(4)) return [...pieces.slice(0, at), ...other.slice(from)];
  return chance.oneIn(4) ? [...pieces, ...span] : pieces.toSpliced(at, chance.below(3), ...span);
};

const respell: TextEdit = (pieces, context) => {
  const at = someWord(pieces, context);
  const [word = "", { chance }] = [pieces[at], context];
  const place = chance.below(word.length);
  const withLetter = (letter: string): string => word.slice(0, place) + letter + word.slice(place + 1);
  const letter = word.charAt(place);
  const spellings = [word.toLowerCase(), word.toUpperCase(), ...["", letter + letter].map(withLetter)];
  return pieces.toSpliced(at, 1, chance.one([...spellings, withLetter(letter.toUpperCase())]) ?? word);
};

/** A numeral keeps its width where it has a leading zero, as in a date. */
const changeNumeral: TextEdit = (pieces, context) => {
  const { chance } = context;
  const at = chance.one(placesOf(pieces, (piece) => /^\d{1,15}$/.test(piece)));
  if (at === undefined) return addConstant(pieces, context);
  const digits = pieces[at] ?? "";
  const [own, constant = 0] = [Number(digits), someConstant("numbers", context)];
  const random = chance.below(10 ** Math.min(9, digits.length));
  const numerals = [0, own + 1, own - 1, random, constant, constant + 1, constant - 1].map((number) =>
    String(Math.abs(number)).padStart(digits.startsWith("0") ? digits.length : 1, "0"),
  );
  return pieces.with(
    at,
    chance.one([...numerals, `0${digits}`, `${digits}.5`, "9".repeat(digits.length)]) ?? "",
  );
};

/** Escapes such as \u00e9, %20 and 0xff hold their numbers in hexadecimal. */
const changeHexadecimal: TextEdit = (pieces, context) => {
  const number = Math.trunc(someConstant("numbers", context) ?? 0) + context.chance.below(3) - 1;
  const inWidth = (digits: string): string => Math.abs(number).toString(16).padStart(digits.length, "0");
  const text = pieces.join("");
  const edited = text.replace(/(?<=\\[ux]|%|0x)[\da-f]{2}([\da-f]{2})?/i, inWidth);
  return edited === text ? changeNumeral(pieces, context) : [edited];
};

const addConstant: TextEdit = (pieces, context) => {
  const { chance } = context;
  const constant = someConstant("strings", context) ?? "";
  const alike = chance.one(placesOf(pieces, (piece) => classOf(piece) === classOf(constant)));
  if (alike !== undefined && chance.oneIn(4)) return pieces.with(alike, constant);
  if (classOf(constant) === "sign" || chance.oneIn(2)) return putIn(constant, pieces, context);
  // A word needs a separator, and the text shows which.
  const at = someWord(pieces, context);
  const separator = chance.one(pieces.filter((piece) => classOf(piece) === "sign")) ?? " ";
  const added = chance.oneIn(2) ? " " : separator;
  return chance.oneIn(2)
    ? pieces.toSpliced(at + 1, 0, added, constant)
    : pieces.toSpliced(at, 0, constant, added);
};

const addExample: TextEdit = (pieces, context) => {
  const example = context.chance.one(context.examples);
  if (example === undefined) return addConstant(pieces, context);
  return context.chance.oneIn(2) ? [example] : putIn(example, pieces, context);
};

const addPunctuation: TextEdit = (pieces, context) =>
  putIn(context.chance.one(PUNCTUATION) ?? "", pieces, context);
const addOddPiece: TextEdit = (pieces, context) =>
  putIn(context.chance.one(ODD_PIECES) ?? "", pieces, context);

/** As "a/b/c" becomes "a/b.c" or "a.b.c". */
const swapSign: TextEdit = (pieces, context) => {
  const { chance } = context;
  const at = chance.one(placesOf(pieces, (piece) => classOf(piece) === "sign")) ?? 0;
  const sign = someSign(context);
  if (chance.oneIn(2)) return pieces.toSpliced(at, 1, sign);
  return pieces.map((piece) => (piece === pieces[at] ? sign : piece));
};

/** Puts two signs around a span, which may be empty. Quotes and escapes take effect only in pairs. */
const enclose: TextEdit = (pieces, context) => {
  const { chance } = context;
  const [open = "", close = ""] = chance.oneIn(3)
    ? (chance.one(BRACKETS) ?? "")
    : [someSign(context), someSign(context)];
  if (chance.oneIn(5)) return [open, ...pieces, close];
  const at = chance.below(pieces.length + 1);
  return pieces.toSpliced(at + chance.below(3), 0, close).toSpliced(at, 0, open);
};

/** Puts a sign of the code at an end or at the edge of a word, where a parser most often trips over it. */
const addSign: TextEdit = (pieces, context) => {
  const { chance } = context;
  const at = chance.one([0, pieces.length, pieces.length, chance.below(pieces.length)]) ?? 0;
  const sign = someSign(context);
  return pieces.toSpliced(at, 0, sign, chance.one(["", "", sign, someSign(context), "a"]) ?? "");
};

const swapWord: TextEdit = (pieces, { chance }) => {
  const at = chance.one(placesOf(pieces, (piece) => classOf(piece) !== "sign")) ?? 0;
  const word = chance.one(chance.oneIn(2) ? LITERALS : INHERITED_NAMES) ?? "";
  // It may also end the text, as the last step of a path does.
  const separator = chance.one(pieces.filter((piece) => classOf(piece) === "sign")) ?? ".";
  const ending = [...pieces.slice(0, at + 1), separator, word];
  return chance.oneIn(2) ? pieces.toSpliced(at, 1, word) : chance.oneIn(3) ? [word] : ending;
};

/** Makes the text as long as a number of the code, or one more. */
const stretch: TextEdit = (pieces, context) => {
  const length = (someConstant("numbers", context) ?? 0) + context.chance.below(2);
  const at = someWord(pieces, context);
  const missing = Math.min(length, LONGEST_TEXT) - pieces.join("").length;
  return pieces.toSpliced(at, 0, "".padEnd(missing, pieces[at]));
};

/** These take no heed of a text's format, so what they make counts as odd. */
const BOLD_EDITS: Weighted<TextEdit> = [
  [4, addSign],
  [4, swapSign],
  [4, enclose],
  [4, swapWord],
  [1, stretch],
];

const EDITS: Weighted<TextEdit> = [
  [3, empty],
  [3, restyle],
  [2, flipSign],
  [5, shorten],
  [4, repeatSpan],
  [6, borrowSpan],
  [4, respell],
  [5, changeNumeral],
  [1, changeHexadecimal],
  [10, addConstant],
  [5, addExample],
  [4, addPunctuation],
  [4, addOddPiece],
];
const ALL_EDITS = [...EDITS, ...BOLD_EDITS];

function someSign(context: EditContext): string {
  const constant = someConstant("strings", context);
  return constant && classOf(constant) === "sign" ? constant : (context.chance.one(SIGNS) ?? "");
}

function putIn(piece: string, pieces: readonly string[], { chance }: EditContext): readonly string[] {
  const at = chance.below(pieces.length);
  const places = [
    [piece, ...pieces],
    [...pieces, piece],
    pieces.toSpliced(at, 0, piece),
    pieces.toSpliced(at, 1, piece),
  ];
  return (!chance.oneIn(9) && chance.one(places)) || [piece];
}

/** The place of a word, most often of one that the code looks for. */
function someWord(pieces: readonly string[], { touched, nearby, chance }: EditContext): number {
  const words = placesOf(pieces, (piece) => classOf(piece) === "letters");
  const among = ({ strings }: EditContext["own"]): number[] =>
    words.filter((at) => strings.includes(pieces[at] ?? ""));
  const pool = chance.one([among(touched), among(nearby), words].filter(({ length }) => length > 0));
  return chance.one(pool ?? []) ?? 0;
}

function placesOf(pieces: readonly string[], matches: (piece: string, at: number) => boolean): number[] {
  return pieces.flatMap((piece, at) => (matches(piece, at) ? at : []));
}

function isSignOfNumber(piece: string, next = ""): boolean {
  return (piece === "-" || piece === "+") && classOf(next) === "digits";
}
