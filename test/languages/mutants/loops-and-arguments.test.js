import { expect, test } from "vitest";
import { applyMutant } from "../../../src/core/mutation/mutant.ts";
import { mutantsIn } from "./support.js";

const replacements = (path, text, pattern) =>
  mutantsIn(path, text)
    .map(({ replacement }) => replacement)
    .filter((replacement) => pattern.test(replacement));
const python = (...lines) => `def price(items):\n${lines.map((line) => `    ${line}\n`).join("")}`;

test.each([
  ["a.py", python("total = 0", "for item in items:", "    total += item"), ["total = item"]],
  ["a.js", "function f(all) { let total = 0; for (const one of all) total += one; }", ["total = one"]],
  ["a.py", python("total = 0", "total += items[0]"), []],
  ["a.py", python("for item in items:", "    total = 0", "    total += item"), []],
  ["a.py", python("total = 0", "for item in items:", "    total += item", "    break"), []],
  ["a.py", python("total = 0", "while total < 9:", "    total += items[0]"), []],
])("in %s, %j forgets its running value as %j", (path, text, expected) => {
  expect(replacements(path, text, /^total = /)).toEqual(expected);
});

test.each([
  ["for item in items:", ["break"]],
  ["while items.pop():", []],
])("a skip under %j becomes %j", (loop, expected) => {
  expect(replacements("a.py", python(loop, "    if ready():", "        continue"), /^break/)).toEqual(
    expected,
  );
});

test("each keyword argument of a call on several lines is dropped on its own line", () => {
  const call = (first, second) => python("return fare(", "    items,", `    ${first}`, `    ${second}`, ")");
  const text = call("zone=items.zone,", "day=items.day");
  const dropped = mutantsIn("a.py", text).filter(({ operator }) => operator === "drop-argument");
  expect(dropped.map((mutant) => [mutant.line, applyMutant(text, mutant)])).toEqual([
    [4, call("", "day=items.day")],
    [5, call("zone=items.zone,", "")],
  ]);
});
