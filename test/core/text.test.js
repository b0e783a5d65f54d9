import { expect, test } from "vitest";
import { explanationOf, messageOf, UsageError, unlessUsageError } from "../../src/core/errors.ts";
import { tryParseJson } from "../../src/core/json.ts";
import { distinctBy, groupBy, subtract, sumOf, takeWithin } from "../../src/core/lists.ts";
import { bullets, section } from "../../src/core/markdown.ts";
import { quote } from "../../src/core/shell.ts";
import { byText, clip, count, linesOf, listSome, squeeze } from "../../src/core/text.ts";

test("only the last newline of a text starts no line", () => {
  expect(["", "a", "a\n", "a\n\n"].map(linesOf)).toEqual([[], ["a"], ["a"], ["a", ""]]);
});

test("code is the same however it is laid out, but words stay apart", () => {
  expect(squeeze("  return\n\t a;\n")).toBe("return a;");
});

test("a text is cut only if it is too long, and then to the length asked for", () => {
  expect([clip("abcd", 4), clip("abcde", 4)]).toEqual(["abcd", "abc…"]);
});

test("a cut leaves no half of an emoji, and takes no more than that", () => {
  expect([clip("a🧾bc", 3), clip("a🧾bc", 4), clip("\ud83eabc", 3)]).toEqual(["a…", "a🧾…", "\ud83ea…"]);
});

test("texts sort by code unit, capitals first", () => {
  expect([byText("B", "a"), byText("a", "a"), byText("é", "z")]).toEqual([-1, 0, 1]);
});

test("what is not JSON reads as undefined", () => {
  expect(['{"a":1}', "null", "{", ""].map(tryParseJson)).toEqual([{ a: 1 }, null, undefined, undefined]);
});

test("amounts read as English", () => {
  const phrases = [count(0, "file"), count(1, "file"), count(1234567, "file"), count(2, "fix", "fixes")];
  expect(phrases).toEqual(["0 files", "1 file", "1,234,567 files", "2 fixes"]);
});

test("a long list says how much is left out", () => {
  expect([listSome([..."abc"]), listSome([..."abcde"])]).toEqual(["a, b, c", "a, b, c and 2 more"]);
});

test("groups keep the order of their items", () => {
  expect([...groupBy(["b1", "a1", "b2"], ([letter]) => letter)]).toEqual([
    ["b", ["b1", "b2"]],
    ["a", ["a1"]],
  ]);
});

test("of items with one key, the first is kept", () => {
  expect(distinctBy(["b1", "a1", "b2"], ([letter]) => letter)).toEqual(["b1", "a1"]);
});

test("amounts add up, from zero", () => {
  expect([["ab", "cde"], []].map((words) => sumOf(words, ({ length }) => length))).toEqual([5, 0]);
});

test("items are taken while they fit, and a small one does not jump the queue", () => {
  const within = (room) => takeWithin([2, 3, 4, 1], room, (size) => size);
  expect([4, 5, 6].map(within)).toEqual([[2], [2, 3], [2, 3]]);
});

test("one old finding cancels one new one, so a second copy of a fault is still new", () => {
  expect(subtract(["a1", "a2", "b1"], ["a0", "c0"], ([letter]) => letter)).toEqual(["a2", "b1"]);
});

test("a usage error gives its cause and its remedy, and anything thrown has a message", () => {
  const error = new UsageError("No base.", "Name one.");
  expect(error).toMatchObject({ name: "UsageError", remedy: "Name one." });
  expect([error, "plain"].map(messageOf)).toEqual(["No base.", "plain"]);
  expect([error, new Error("Broke.")].map(explanationOf)).toEqual(["No base. Name one.", "Broke."]);
});

test("only a usage error may be taken for an absence", () => {
  expect(unlessUsageError(new UsageError("No base.", "Name one."))).toBeUndefined();
  expect(() => unlessUsageError(new Error("Broke."))).toThrow("Broke.");
});

test("a section leaves out its empty blocks, and is itself left out when all are", () => {
  expect(section("Rules", "One.", false, "", bullets(["a\nb", "c"]))).toBe(
    "## Rules\n\nOne.\n\n- a\n  b\n- c",
  );
  expect(section("Rules", undefined, bullets([]))).toBe("");
});

test.each([
  ["--out=src/a.js", "--out=src/a.js"],
  ["a b", "'a b'"],
  ["$HOME", "'$HOME'"],
  ["it's", String.raw`'it'\''s'`],
  ["", "''"],
])("%j is one word of a shell as %s", (text, word) => {
  expect(quote(text)).toBe(word);
});
