import { lookAlikeIn } from "./look-alikes.ts";
import { characterName } from "./names.ts";
import { neededIn } from "./needed-invisibles.ts";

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
