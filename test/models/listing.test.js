import fc from "fast-check";
import { expect, test } from "vitest";
import { listingAround, listingsOf, withoutContext, withoutGutter } from "../../src/models/listing.ts";
import { changedFile, numbered } from "../core/review/support.js";

test("a small file is shown whole, with its edits in place", () => {
  const [{ text }] = listingsOf(changedFile("a.js", "a\nb\nc\nd\n", "a\nB\nc\n"));
  expect(text.split("\n")).toEqual([
    'File "a.js" (modified)',
    "  1 | a",
    "-   | b",
    "+ 2 | B",
    "  3 | c",
    "-   | d",
  ]);
});

test("of a large file, the imports and the enclosing definition are shown, and the gaps are marked", () => {
  const others = (name) => numbered(100, (n) => `    def ${name}_${n}(self):\n        pass`);
  const steps = numbered(40, (n) => `        step_${n}()`);
  const source = (last) =>
    `from os import (\n    getcwd,\n)\n\nclass Job:\n${others("early")}    def run(\n        self,\n    ):\n${steps}        ${last}\n${steps.replaceAll("step", "after")}${others("late")}`;
  const [{ text }] = listingsOf(changedFile("job.py", source("old()"), source("new()")));
  for (const shown of ["getcwd", "class Job", "def run(", "step_0()", "old()", "new()", "after_39()"]) {
    expect(text).toContain(shown);
  }
  expect(text).not.toMatch(/early_|late_/);
  expect(text).toContain("(lines 6 to 205 not shown)");
});

test("the listing holds both versions of a small file", () => {
  const text = fc.array(fc.constantFrom("a\n", "b\n", "  c\n", "\n")).map((lines) => lines.join(""));
  const holdsBoth = fc.property(text, text, (before, after) => {
    const rows = listingsOf(changedFile("a.js", before, after))[0]
      .text.split("\n")
      .filter((row) => row.includes("|"));
    const without = (sign) =>
      rows
        .filter((row) => row[0] !== sign)
        .map((row) => `${row.split("| ")[1]}\n`)
        .join("");
    expect(without("+")).toBe(before);
    expect(without("-")).toBe(after);
  });
  fc.assert(holdsBoth, { seed: 1 });
});

test.each(["added", "deleted"])("a huge %s file is split with no line lost or cut", (status) => {
  const body = `${numbered(1200, (n) => `value_${n};`)}${"x".repeat(100_000)}\n`;
  const sides = status === "added" ? [undefined, body] : [body, undefined];
  const parts = listingsOf(changedFile("big.js", ...sides));
  expect(parts.map((listing) => listing.changedLines)).toEqual([500, 500, 200, 1]);
  const shown = new Set(parts.flatMap(({ text }) => text.split("\n").map((row) => row.split("| ")[1])));
  expect(body.split("\n").filter((line) => line && !shown.has(line))).toEqual([]);
});

test("a part says which it is, and still marks the new lines of the next as new", () => {
  const [first, second] = listingsOf(
    changedFile(
      "a.js",
      undefined,
      numbered(501, (n) => `v${n};`),
    ),
  );
  expect(first.text).toMatch(/^File "a.js" \(added\), part 1 of 2\n/);
  expect(second.text).toMatch(/^File "a.js" \(added\), part 2 of 2\n/);
  expect(second.text.split("\n").slice(-2)).toEqual(["+ 500 | v499;", "+ 501 | v500;"]);
});

test("parts are filled to the limit of characters, and one line that is longer gets a part of its own", () => {
  const lines = [40_000, 40_000, 100_000, 40_000, 40_000, 1, 1].map((length) => `${"x".repeat(length)}\n`);
  const parts = listingsOf(changedFile("a.js", undefined, lines.join("")));
  expect(parts.map(({ changedLines }) => changedLines)).toEqual([2, 1, 2, 2]);
});

test.each([
  [10, 1],
  [11, 2],
])(
  "sixty edits that lie %i lines apart take %i parts, for the context that each place brings",
  (gap, parts) => {
    const source = (mark) => numbered(60 * gap, (n) => `v${n}${n % gap === 0 ? mark : ""}`);
    expect(listingsOf(changedFile("a.js", source(""), source("!")))).toHaveLength(parts);
  },
);

test("the context of an edit far down a file counts against its part", () => {
  const before = numbered(20, String);
  expect(listingsOf(changedFile("a.js", before, `${before}${"x".repeat(79_000)}\ny\n`))).toHaveLength(2);
});

test("a file that only moved says where from", () => {
  const moved = { ...changedFile("old.js", "a\n", "a\n"), path: "new.js", status: "renamed" };
  expect(listingsOf(moved)[0].text).toBe('File "new.js" (renamed from "old.js")\n(no line changed)');
});

test("a deleted file is shown as removed lines and nothing else", () => {
  expect(listingsOf(changedFile("a.js", "a\n", undefined))[0].text).toBe('File "a.js" (deleted)\n-   | a');
});

test("a file of up to 300 lines is shown whole, and of a longer one twelve lines each way", () => {
  const rowsOf = (length) =>
    listingAround(
      "a.js",
      numbered(length, (n) => `v${n + 1};`),
      100,
    ).split("\n");
  expect(rowsOf(300)).toHaveLength(301);
  expect(rowsOf(301).toSpliced(3, 23)).toEqual([
    'File "a.js"',
    "  (lines 1 to 87 not shown)",
    "   88 | v88;",
    "  112 | v112;",
    "  (lines 113 to 301 not shown)",
  ]);
});

test("a listing's context and its margin can be taken away, and the code stays as it is", () => {
  const [{ text }] = listingsOf(changedFile("a.js", "a\nb - 1\n", "a\nb | 1\n"));
  expect(withoutGutter(withoutContext(text))).toBe(" b - 1\n b | 1");
});
