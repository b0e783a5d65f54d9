import { expect, test } from "vitest";
import { anyOf, sequence, wordSet } from "../../src/core/patterns.ts";

test("a list of words may be laid out in any way", () => {
  expect([...wordSet("\n  one two\n  three\n")]).toEqual(["one", "two", "three"]);
});

test("alternatives make one pattern, with their flags", () => {
  expect(anyOf(/a/i, /b/i, /c/i)).toEqual(/a|b|c/i);
});

test("the alternatives within one part of a sequence stay within it", () => {
  const pattern = sequence(/^a|^b/i, /c/i);
  expect(["ac", "BC", "a", "c"].map((text) => pattern.test(text))).toEqual([true, true, false, false]);
});
