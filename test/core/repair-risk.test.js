import fc from "fast-check";
import { expect, test } from "vitest";
import { reasonToHalt, riskOf } from "../../src/core/repair-risk.ts";

const edit = (path, before, after) => ({ path, before, after });
const attempt = (edits, rest) => ({ edits, unrelated: [], failed: [], ...rest });
const steps = (length) => Array.from({ length }, (_, n) => attempt([edit("a", `${n}`, `${n + 1}`)]));
const adding = (...paths) => paths.map((path) => edit(path, undefined, "1"));
const failing = (...gates) => gates.map((gate) => attempt([], { failed: [gate] }));

test.each([
  ["two files", [attempt(adding("a", "b"))], 0],
  ["three files", [attempt(adding("a", "b", "c"))], 5],
  ["unrelated files", [attempt(adding("a", "b"), { unrelated: ["a", "b"] })], 20],
  ["a fix that the next undoes", [attempt([edit("a", "1", "2")]), attempt([edit("a", "2", "1")])], 15],
  ["a fix that a person undid", [attempt([edit("a", "1", "2")]), attempt([edit("a", "1", "3")])], 15],
  ["a file added, then deleted", [attempt(adding("a")), attempt([edit("a", "1", undefined)])], 15],
  ["a fix undone in part", [attempt(adding("a", "b")), attempt([edit("a", "1", undefined)])], 0],
  ["attempts that change nothing", [attempt([]), attempt([])], 0],
  ["ten fixes", steps(10), 0],
  ["twelve fixes", steps(12), 2],
])("scores %s", (_, attempts, risk) => {
  expect(riskOf(attempts)).toBe(risk);
});

test.each([
  [[attempt(adding("a"), { unrelated: ["a"] })], undefined],
  [[attempt(adding("a", "b", "c"), { unrelated: ["a"] })], "the risk of the fixes is 25, above 20"],
  [steps(29), undefined],
  [steps(30), "30 fixes were tried"],
  [failing("lint", "tests", "lint", "tests"), undefined],
  [failing("lint", "tests", "lint", "lint"), "lint still failed after 3 fixes"],
])("halts at a limit and not before (%#)", (attempts, reason) => {
  expect(reasonToHalt(attempts)).toBe(reason);
});

test("a further attempt never lowers the risk or ends a halt", () => {
  const blob = fc.constantFrom(undefined, "1", "2");
  const anyAttempt = fc.record({
    edits: fc.array(fc.record({ path: fc.constantFrom("a", "b", "c"), before: blob, after: blob }), {
      maxLength: 3,
    }),
    unrelated: fc.subarray(["a"]),
    failed: fc.subarray(["lint", "tests"]),
  });
  const property = fc.property(fc.array(anyAttempt), anyAttempt, (attempts, next) => {
    expect(riskOf([...attempts, next])).toBeGreaterThanOrEqual(riskOf(attempts));
    if (reasonToHalt(attempts)) expect(reasonToHalt([...attempts, next])).toBeDefined();
  });
  fc.assert(property, { seed: 1 });
});
