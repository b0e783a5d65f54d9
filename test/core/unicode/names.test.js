import { expect, test } from "vitest";
import { findNonAscii } from "../../../src/core/unicode/find.ts";
import { characterName } from "../../../src/core/unicode/names.ts";

test.each([
  'U+FDFF "\ufdff"',
  "U+FE00 VARIATION SELECTOR-1",
  "U+FE0F VARIATION SELECTOR-16",
  'U+FE10 "\ufe10"',
  "U+E001F (not printable)",
  'U+E0020 TAG " "',
  'U+E007E TAG "~"',
  "U+E007F CANCEL TAG",
  "U+E00FF (not printable)",
  "U+E0100 VARIATION SELECTOR-17",
  "U+E01EF VARIATION SELECTOR-256",
  "U+E01F0 (not printable)",
])("names %s", (name) => {
  expect(characterName(String.fromCodePoint(Number.parseInt(name.slice(2), 16)))).toBe(name);
});

test("a character that passes for another is named, since showing it would explain nothing", () => {
  const range = (first, last) =>
    Array.from({ length: last - first }, (_, n) => String.fromCodePoint(first + n));
  const words = [...range(0xa0, 0x590), ...range(0x2000, 0x2220)].map((character) => `a${character}a`);
  const names = [...findNonAscii(words.join("\n"))]
    .filter(({ rule }) => ["look-alike", "typographic", "direction"].includes(rule))
    .map(({ character }) => characterName(character));
  expect(names.length).toBeGreaterThan(90);
  expect(names.filter((name) => !/^U\+\w+ [A-Z][A-Z\d -]+$/.test(name))).toEqual([]);
});
