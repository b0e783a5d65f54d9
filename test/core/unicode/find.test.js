import { expect, test } from "vitest";
import { explainCharacter, findNonAscii } from "../../../src/core/unicode/find.ts";

const tags = (text) =>
  [...text].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join("");
const rulesOf = (text) =>
  [...new Set([...findNonAscii(text)].map(({ rule }) => rule))].filter((rule) => rule !== "non-ascii");

test.each([
  ["an override", "user\u202e admin", ["direction"]],
  ["an override beside Hebrew", "\u05d0\u202e admin\u202c", ["direction"]],
  ["an isolate round a quote", '\u05d0 \u2066" // x\u2069', ["direction"]],
  ["a zero-width space", "ad\u200bmin", ["invisible"]],
  ["a Hangul filler", "const \u3164 = 1", ["invisible"]],
  ["a run of selectors", "\u{1f600}\ufe0f\ufe01\ufe02", ["invisible"]],
  ["a late byte-order mark", "a\n\ufeffb", ["invisible"]],
  ["a message behind a flag", `\u{1f3f4}${tags("approvethis\x7f")}`, ["tag"]],
  ["a Cyrillic letter in a Latin name", "is\u0410dmin", ["look-alike"]],
  ["a Latin ending on a Russian word", "\u0434\u043e\u043cId", []],
  ["an isolate with no right-to-left text", "\u2066admin\u2069", ["direction"]],
  ["a dash", "a \u2014 b", ["typographic"]],
  ["a leading byte-order mark", "\ufeffa", []],
  ["joined emoji", "\u{1f469}\u{1f3fd}\u200d\u{1f4bb} \u2764\ufe0f\u200d\u{1f525} 1\ufe0f\u20e3", []],
  ["Scotland's flag", `\u{1f3f4}${tags("gbsct\x7f")}`, []],
  ["Persian and Hindi", "\u0645\u06cc\u200c\u0631\u0648\u0645 \u0915\u094d\u200d\u0937", []],
  ["Hebrew with its marks", "\u2067\u05d0\u05d1\u2069 x\u200f", []],
  ["formulas and ranges", "\u0394t \u03bcs \u03b1x [a-z\u0430-\u044f] get\u0418\u043c\u044f", []],
])("%s", (_, text, rules) => {
  expect(rulesOf(text)).toEqual(rules);
});

test("a character is placed by its line and its offset in the text, and a look-alike by its word", () => {
  expect([...findNonAscii("\u00e9\nok\nlet p\u0430ss")]).toEqual([
    { rule: "non-ascii", character: "\u00e9", line: 1, offset: 0 },
    { rule: "look-alike", character: "\u0430", line: 3, offset: 9 },
    { rule: "non-ascii", character: "\u0430", line: 3, offset: 10 },
  ]);
});

test.each([
  ["\u202e", /^U\+202E RIGHT-TO-LEFT OVERRIDE changes the direction/, /escape/],
  ["\u200b", /^U\+200B ZERO WIDTH SPACE cannot be seen\.$/, /escape/],
  ["\u{e0041}", /^U\+E0041 TAG "A" is invisible to people/, /hidden text/],
  ["p\u0430ss", /^U\+0430 CYRILLIC SMALL LETTER A passes for a Latin letter/, /one script/],
  ["\u2014", /^U\+2014 EM DASH is typographic/, /ASCII counterpart/],
  ["\u00e9", /^U\+00E9 "\u00e9" is not ASCII/, /Use ASCII/],
])("case %#: a finding names the character, its harm and the remedy", (text, issue, suggestion) => {
  expect(explainCharacter(findNonAscii(text).next().value)).toEqual({
    issue: expect.stringMatching(issue),
    suggestion: expect.stringMatching(suggestion),
  });
});
