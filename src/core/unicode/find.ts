import { anyOf } from "../patterns.ts";
import { characterName } from "./names.ts";

/** Letters of other scripts that pass for Latin ones. */
const CYRILLIC = anyOf(
  /[\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0456\u0458\u0455\u04bb\u0501\u051b\u051d\u04cf]/,
  /[\u0410\u0412\u0415\u041a\u041c\u041d\u041e\u0420\u0421\u0422\u0425\u0423\u0406\u0408\u0405]/,
);
const GREEK_OR_ARMENIAN =
  /[\u03bf\u0391\u0392\u0395\u0396\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a5\u03a7\u0585\u057d]/;
/** Alpha, nu, rho and iota start and end honest names in formulas, so they count only among Latin letters. */
const SYMBOL_INSIDE = /(?<=[a-z])[\u03b1\u03bd\u03c1\u03b9](?=[a-z])/;
const LOOK_ALIKE = new RegExp(anyOf(CYRILLIC, GREEK_OR_ARMENIAN, SYMBOL_INSIDE), "g");

// The invisible characters that emoji and other people's scripts cannot be written without.

const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;
/** Letters and marks of scripts that shape or break their words with invisible characters. */
const SHAPED = String.raw`(?![\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Common}\p{DI}])[\p{L}\p{M}]`;

/** Each matches at the character, and looks at its neighbours. */
const NEEDED_HERE = [
  /(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?)\u200d\p{Extended_Pictographic}/uy,
  /(?<=(?![#*\d])[\p{Emoji}\p{So}])[\ufe0e\ufe0f]|(?<=[#*\d])\ufe0f\u20e3/uy,
  /(?<=\p{sc=Han}|(?!\p{ASCII})\p{Sm})\p{Variation_Selector}/uy,
  /(?<=\p{sc=Mongolian})[\u180b-\u180f]/uy,
  /(?<=[\u1100-\u115e])\u1160|\u115f[\u1161-\u11a7]/uy,
  new RegExp(String.raw`(?<=${SHAPED})[\u200b-\u200d\u2060\u034f]|[\u200b-\u200d]${SHAPED}`, "uy"),
  // The tags of a region's flag, such as Scotland's. Any more of them could spell a message.
  /(?<=\u{1f3f4}[\u{e0030}-\u{e007a}]{0,6})(?=[\u{e0030}-\u{e007a}]{0,6}\u{e007f})(?!(?<=[\u{e0030}-\u{e007a}]{6})[^\u{e007f}])/uy,
];

const DIRECTION_MARK = /[\u200e\u200f\u061c]/;
/** An embedding or isolate that closes with no quote, bracket or comment sign inside can reorder no code. */
const ENCLOSED =
  /[\u202a\u202b][^\p{Bidi_Control}"'`/*#;()]*\u202c|[\u2066-\u2068][^\p{Bidi_Control}"'`/*#;()]*\u2069/gu;

export type CharacterRule = "direction" | "tag" | "invisible" | "look-alike" | "typographic" | "non-ascii";

export interface NonAsciiCharacter {
  rule: CharacterRule;
  character: string;
  /** From 1. */
  line: number;
  /** In the whole text. For a look-alike, that of its word. */
  offset: number;
}

export const NON_ASCII = /\P{ASCII}/u;
const HIDDEN = /[\p{DI}\u2028\u2029\ufff9-\ufffb]/u;
const TYPOGRAPHIC =
  /[\u00a0\u2000-\u200a\u2010-\u2015\u2018-\u201f\u2026\u202f\u2190-\u2194\u21d0\u21d2\u21d4\u2212]/;

const WORDING: Record<CharacterRule, { does: string; suggestion: string }> = {
  direction: {
    does: "changes the direction of the text, so the line may not read as it runs",
    suggestion: "Remove it, or write it as an escape.",
  },
  tag: { does: "is invisible to people, and models read it as text", suggestion: "Remove the hidden text." },
  invisible: { does: "cannot be seen", suggestion: "Remove it, or write it as an escape." },
  "look-alike": {
    does: "passes for a Latin letter in this name",
    suggestion: "Retype the name in one script.",
  },
  typographic: { does: "is typographic punctuation", suggestion: "Use its ASCII counterpart." },
  "non-ascii": {
    does: "is not ASCII, which this project requires",
    suggestion: "Use ASCII, or write it as an escape.",
  },
};

/** What is wrong with a character, and what to do. */
export function explainCharacter({ rule, character }: NonAsciiCharacter): {
  issue: string;
  suggestion: string;
} {
  const { does, suggestion } = WORDING[rule];
  return { issue: `${characterName(character)} ${does}.`, suggestion };
}

/** Each character of a text that is not ASCII, under the gravest rule that it breaks. Knows nothing of files. */
export function* findNonAscii(text: string): Generator<NonAsciiCharacter> {
  let start = 0;
  for (const [index, line] of text.split("\n").entries()) {
    for (const found of NON_ASCII.test(line) ? inLine(line) : []) {
      const offset = start + found.offset;
      if (offset > 0 || found.character !== "\ufeff") yield { ...found, offset, line: index + 1 };
    }
    start += line.length + 1;
  }
}

function* inLine(line: string): Generator<Omit<NonAsciiCharacter, "line">> {
  // The letter of an escape, or the end of a range such as `a-z`, is no part of the word after it.
  for (const { 0: word, index } of line.matchAll(/\\[a-z]|%[a-z]|a-z|A-Z|\p{L}+/gu)) {
    const character = lookAlikeIn(word);
    if (character) yield { rule: "look-alike", character, offset: index };
  }
  const isNeeded = HIDDEN.test(line) ? neededIn(line) : undefined;
  for (const { 0: character, index } of line.matchAll(/\P{ASCII}/gu)) {
    const isHidden = HIDDEN.test(character) && !isNeeded?.(index);
    const plain = TYPOGRAPHIC.test(character) ? "typographic" : "non-ascii";
    yield { rule: isHidden ? ruleOfHidden(character) : plain, character, offset: index };
  }
}

function ruleOfHidden(character: string): CharacterRule {
  if (/[\u202a-\u202e\u2066-\u2069]/.test(character)) return "direction";
  return /[\u{e0000}-\u{e007f}]/u.test(character) ? "tag" : "invisible";
}

/** The first letter in disguise, in a word that reads as all Latin and is not. */
function lookAlikeIn(word: string): string | undefined {
  return /^[A-Za-z]+$/.test(word.replace(LOOK_ALIKE, "")) ? word.match(LOOK_ALIKE)?.[0] : undefined;
}

/** Tells, for an offset in `line`, whether the invisible character there belongs to the writing around it. */
function neededIn(line: string): (offset: number) => boolean {
  const hasRightToLeft = RIGHT_TO_LEFT.test(line.replaceAll("\u061c", ""));
  const enclosures = hasRightToLeft ? [...line.matchAll(ENCLOSED)] : [];
  const paired = new Set(enclosures.flatMap((match) => [match.index, match.index + match[0].length - 1]));
  return (offset) =>
    paired.has(offset) ||
    (hasRightToLeft && DIRECTION_MARK.test(line.charAt(offset))) ||
    NEEDED_HERE.some((form) => {
      form.lastIndex = offset;
      return form.test(line);
    });
}
