import { expect, test } from "vitest";
import { BOOKKEEPING } from "../../src/core/bookkeeping.ts";
import { addedLines, changedLineCount, codeTreesOf, headLineOf, linesAt } from "../../src/core/change.ts";
import { matcher } from "../../src/core/globs.ts";
import { changedFile } from "./review/support.js";

const spelled = (letters) => [...letters].map((letter) => `${letter}\n`).join("");
const file = changedFile("a.js", spelled("abcdefg"), spelled("aXYZdeWfg"));

test("the added lines are numbered as at head", () => {
  expect([...addedLines(file)]).toEqual([2, 3, 4, 7]);
});

test("a change's size counts lines added and lines removed, in every file", () => {
  expect(changedLineCount([file, changedFile("gone.js", "x\n", undefined)])).toBe(7);
});

test("a line of the base is followed to the head, and an edited one to the start of its edit", () => {
  expect([1, 2, 3, 4, 5, 6, 7].map((line) => headLineOf(file, line))).toEqual([1, 2, 2, 5, 6, 8, 9]);
});

test("results are keyed on the trees without bookkeeping, where there is any", () => {
  const [trees, code] = [
    { base: "a", tree: "b" },
    { base: "c", tree: "d" },
  ];
  expect([codeTreesOf({ ...trees, files: [] }), codeTreesOf({ ...trees, code })]).toEqual([trees, code]);
});

test.each([
  [".proofmark/waivers.yaml", true],
  ["docs/reviews/2026-01-31_1_diff.md", true],
  ["docs/reviews/2026-01-31_12_full.md", true],
  ["docs/specs/cart/.pipeline-state.json", true],
  ["docs/specs/shop/.epic-state.json", true],
  ["docs/specs/shop/backlog.json", true],
  ["docs/specs/cart/.verification/report.md", true],
  ["docs/specs/cart/.verification/report.json", true],
  ["docs/specs/cart/.verification/check.js", false],
  ["docs/reviews/guide_1_diff.md", false],
  ["src/backlog.json", false],
  ["proofmark.yaml", false],
])("%s is bookkeeping, which no gate sees: %s", (path, expected) => {
  expect(matcher(BOOKKEEPING)(path)).toBe(expected);
});

test("a range of lines counts from 1", () => {
  expect(linesAt([..."abcde"], { start: 2, count: 2 })).toEqual(["b", "c"]);
});
