import { describe, expect, test } from "vitest";
import { toFindings } from "../../src/core/fingerprint.ts";

const findingsIn = (lines, observations, gate = "lint") =>
  toFindings(
    observations.map((fields) => ({ rule: "r", file: "a.js", line: 1, blocks: "always", ...fields })),
    { gate, linesOf: () => lines, isBlocking: ({ blocks }) => blocks === "always" },
  );

describe("a finding's id", () => {
  const idOf = (lines, fields = {}, gate = undefined) => findingsIn(lines, [fields], gate)[0].id;

  test("survives moving and indenting", () => {
    expect(idOf(["", "    bad();"], { line: 2 })).toBe(idOf(["bad();"]));
  });

  test("differs with the code, the rule, the file and the gate", () => {
    const others = [{}, { rule: "s" }, { file: "b.js" }].map((fields) => idOf(["bad();"], fields));
    expect(new Set([...others, idOf(["worse();"]), idOf(["bad();"], {}, "stubs")]).size).toBe(5);
  });

  test("follows the subject, where a gate names one, and not the rest of the line", () => {
    expect(idOf(["a = bad();"], { subject: "bad()" })).toBe(idOf(["b = bad();"], { subject: "bad()" }));
  });

  test("of the same fault on copies of a line goes by their order in the file", () => {
    const lines = ["bad();", "bad();", "bad();"];
    const findings = findingsIn(lines, [{ line: 3 }, { line: 1 }, { line: 2 }]);
    expect(findings.map(({ line }) => line)).toEqual([1, 2, 3]);
    expect(new Set(findings.map(({ id }) => id)).size).toBe(3);
  });

  test("never changes between versions, since committed waivers name it", () => {
    const findings = findingsIn(["bad();", "bad();"], [{ line: 0 }, { line: 1 }, { line: 2 }]);
    expect(findings.map(({ id }) => id)).toMatchInlineSnapshot(`
      [
        "77e0824e",
        "743d7edd",
        "682ed9cc",
      ]
    `);
  });
});

test("a finding says whether it blocks, and its confidence, and not the gate's own notes", () => {
  const findings = findingsIn([], [{ subject: "x" }, { blocks: "never", confidence: 0.5 }]);
  const shared = { id: expect.any(String), gate: "lint", rule: "r", file: "a.js", line: 1 };
  expect(findings).toStrictEqual([
    { ...shared, blocking: true, confidence: 1 },
    { ...shared, blocking: false, confidence: 0.5 },
  ]);
});

test.each([
  [0, undefined],
  [1, { start: 1, lines: [..."abc"] }],
  [4, { start: 2, lines: [..."bcdef"] }],
  [7, { start: 5, lines: [..."efg"] }],
  [8, undefined],
])("the excerpt for line %i of seven is %j", (line, excerpt) => {
  expect(findingsIn([..."abcdefg"], [{ line }])[0].excerpt).toEqual(excerpt);
});

test("an excerpt cuts a minified line short", () => {
  expect(findingsIn(["x".repeat(5000)], [{}])[0].excerpt.lines[0]).toHaveLength(240);
});
