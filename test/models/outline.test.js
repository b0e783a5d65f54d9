import { expect, test } from "vitest";
import { importLines, linesAround } from "../../src/models/outline.ts";

const repeated = (length, line) => Array(length).fill(line);

/** The lines that are shown, as "1-3 9". */
function shown(lines, line) {
  const numbers = new Set(linesAround(lines, line));
  const sorted = [...numbers].sort((a, b) => a - b);
  const ends = sorted.filter((number) => !numbers.has(number + 1));
  return sorted
    .filter((number) => !numbers.has(number - 1))
    .map((start, index) => (start === ends[index] ? start : `${start}-${ends[index]}`))
    .join(" ");
}

const method = (length) => ["  run() {", ...repeated(length - 3, "    step();"), "", "  }"];
const padding = repeated(100, "  field;");

test.each([
  ["at the top of a file", repeated(50, "a;"), 2, "1-14"],
  ["just past the end, where code was removed", repeated(50, "a;"), 51, "39-50"],
  ["in a method that ends the file", method(60), 5, "1-60"],
  ["in an empty file", [], 1, ""],
  ["in a method", ["class A {", ...padding, ...method(60), "}", ...padding], 130, "1 102-161"],
  ["in a method of 150 lines", ["class A {", ...method(150), ...padding, "}"], 100, "1-151"],
  ["in a longer method", ["class A {", ...method(151), ...padding, "}"], 100, "1-2 88-112"],
  [
    "on a blank line of a method",
    ["class A {", ...padding, ...method(60), ...padding, "}"],
    160,
    "1 102-172",
  ],
])("the lines shown %s", (_, lines, line, expected) => {
  expect(shown(lines, line)).toBe(expected);
});

test("imports are found whole, and no other line that uses their words", () => {
  const lines = [
    "import {",
    "  a,",
    '} from "a";',
    "",
    'const b = require("b");',
    "run(a); // from b",
    "#include <c.h>",
  ];
  expect(importLines(lines)).toEqual([1, 2, 3, 5, 7]);
});
