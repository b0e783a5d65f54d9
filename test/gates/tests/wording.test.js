import { expect, test } from "vitest";
import { groupByCause } from "../../../src/gates/tests/grouping.ts";
import { readTap } from "../../../src/testing/runners/formats/tap.ts";
import { project } from "../../support/project.js";
import { BROKEN_ADD, calculator, check, manifest } from "./support.js";

const failure = (line, detail) => ({
  rule: "introduced",
  file: "test/a.js",
  line,
  issue: `The test "${line}" fails; it passes without this change.`,
  detail,
});

test("an error is one cause, whether tape caught it or crashed on it", () => {
  const caught = "actual: |-\n  [TypeError: no length]";
  const findings = groupByCause([failure(1, caught), failure(2, caught), failure(3, "TypeError: no length")]);
  expect(findings).toHaveLength(1);
  expect(findings[0].issue).toContain("2 more failures may share its cause (TypeError: no length)");
  expect(findings[0].detail).toContain('Also failing:\ntest/a.js:2 The test "2" fails.\n');
});

test.each([
  ["Error: should be equal", false],
  ["TypeError: no length", true],
])("tape's stack for %s is kept: %s", (error, isKept) => {
  const block = ["---", "  at: test/a.js:3:1", "  stack: |-", `    ${error}`, "      at lib/a.js:9:1", "..."];
  const output = ["not ok 1 should be equal", ...block.map((line) => `  ${line}`), "1..1"].join("\n");
  const [{ message }] = readTap(output).tests;
  expect(message).toContain("test/a.js:3");
  expect(message.includes("lib/a.js:9")).toBe(isKept);
});

test("a failure under vitest shows how the values differ", async () => {
  const files = calculator({
    "package.json": manifest("vitest run --globals"),
    "test/add.test.js": `const { add } = require("../src/add.js");
      describe("add", () => test("sums", () => expect({ sum: add(1, 2) }).toEqual({ sum: 3 })));`,
  });
  const { findings } = await check(project(files).install("vitest").write({ "src/add.js": BROKEN_ADD }));
  expect(findings[0].detail).toMatch(/- +"sum": 3,\n\+ +"sum": -1,/);
});
