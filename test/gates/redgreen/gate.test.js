import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { project, tempDir } from "../../support/project.js";
import { testWith } from "../../support/tools.js";
import { ADD, ADDS, calculator, manifest, testFile } from "../tests/support.js";

const COERCES = { "src/add.js": "exports.add = (a, b) => Number(a) + Number(b);\n" };
const TELLING = 'test("coerces", () => assert.strictEqual(add("1", 2), 3));';
const IDLE = 'test("zero", () => assert.strictEqual(add(0, 0), 0));';
const withTests = (...tests) => ({ "test/add.test.js": testFile(ADDS, ...tests) });

async function check(base, edits, options) {
  const verdict = await project(base)
    .write(edits)
    .judge({ only: ["redgreen"], ...options });
  return { ...verdict.row("redgreen"), findings: verdict.of("redgreen") };
}

test("one red test is enough, and the others are counted", async () => {
  expect(await check(calculator(), { ...COERCES, ...withTests(TELLING, IDLE) })).toMatchObject({
    result: "PASS",
    summary: "1 test red without the change, 1 test green without it too",
  });
});

test("a test that passed anyway warns, and blocks under strict", async () => {
  const edits = { ...COERCES, ...withTests(IDLE) };
  expect(await check(calculator(), edits)).toMatchObject({
    result: "WARN",
    findings: [{ rule: "never-red", file: "test/add.test.js", line: 5 }],
  });
  expect((await check(calculator(), edits, { profile: "strict" })).result).toBe("FAIL");
});

test("a test of a new module is red only by its name", async () => {
  const { summary } = await check(calculator(), {
    "src/one.js": "exports.one = 1;\n",
    ...withTests('const { one } = require("../src/one.js");', 'test("one", () => assert.ok(one));'),
  });
  expect(summary).toBe("1 test red only because a new name does not exist yet");
});

test("the old source runs only for a new test, and not again after an edit of the source", async () => {
  const log = path.join(tempDir(), "runs");
  const logged = (side, text) => ({
    "src/add.js": `require("node:fs").appendFileSync(${JSON.stringify(log)}, "${side} ");\n${text}`,
  });
  const repo = project(calculator(logged("old", ADD)));
  const summaryWith = async (edits) =>
    (await repo.write(edits).judge({ only: ["redgreen"] })).row("redgreen").summary;
  await summaryWith({ ...logged("new", ADD), ...withTests('const os = require("node:os");') });
  const tests = withTests('test("one", () => assert.ok(require("../src/add.js").one()));');
  for (const one of ["1", "2"]) {
    const summary = await summaryWith({ ...logged("new", `${ADD}exports.one = () => ${one};\n`), ...tests });
    expect(summary).toBe("1 test red only because a new name does not exist yet");
  }
  expect(fs.readFileSync(log, "utf8")).toBe("new old new ");
});

test("a test that hangs on the old source is not given the whole timeout", async () => {
  const hangs = 'test("ends", () => add("1", 2) === 3 || new Promise(() => setInterval(Date, 1000)));';
  const { gaps } = await check(calculator(), { ...COERCES, ...withTests(hangs) });
  expect(gaps).toEqual([expect.stringContaining("far longer than it takes with the change")]);
});

test("a test that fails with the change too proves nothing", async () => {
  const edits = { ...COERCES, ...withTests('test("wrong", () => assert.strictEqual(add("1", 2), 4));') };
  expect(await check(calculator(), edits)).toMatchObject({ result: "PARTIAL", findings: [] });
});

test("a new case in a fixture counts", async () => {
  const reads =
    'test("cases", () => { for (const [a, b, c] of require("./fixtures/cases.json")) assert.strictEqual(add(a, b), c); });';
  const base = calculator({ ...withTests(reads), "test/fixtures/cases.json": "[]" });
  expect((await check(base, { ...COERCES, "test/fixtures/cases.json": '[["1", 2, 3]]' })).result).toBe(
    "PASS",
  );
});

test("a command with no per-test results is judged by its exit code", async () => {
  const base = calculator({ "package.json": manifest("node test/add.test.js >/dev/null") });
  expect((await check(base, { ...COERCES, ...withTests(TELLING) })).result).toBe("PASS");
  expect((await check(base, { ...COERCES, ...withTests(IDLE) })).result).toBe("WARN");
});

test.each([
  ["only tests", withTests(IDLE)],
  ["no test", COERCES],
  ["comments and layout", { "src/add.js": `// Sums.\n${ADD.replace("=> ", "=>\n  ")}`, ...withTests(IDLE) }],
])("a change to %s is skipped", async (_, edits) => {
  expect((await check(calculator(), edits)).result).toBe("SKIP");
});

testWith("cargo")("Rust's tests move to the base's code within their file", async () => {
  const lib = (operator, assertion) =>
    `pub fn free(n: u32) -> bool {\n    n ${operator} 50\n}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn ships() {\n        assert!(super::${assertion});\n    }\n}\n`;
  const base = {
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": lib(">", "free(99)"),
  };
  expect((await check(base, { "src/lib.rs": lib(">=", "free(50)") })).summary).toBe(
    "1 test red without the change",
  );
  expect((await check(base, { "src/lib.rs": lib(">=", "free(60)") })).result).toBe("WARN");
});

testWith("go")("a Go test that cannot compile without a new function says so", async () => {
  const { summary } = await check(
    { "go.mod": "module shop\n\ngo 1.19\n", "shop.go": "package shop\n" },
    {
      "shop.go": "package shop\n\nfunc One() int { return 1 }\n",
      "shop_test.go":
        'package shop\n\nimport "testing"\n\nfunc TestOne(t *testing.T) {\n\tif One() != 1 {\n\t\tt.Fail()\n\t}\n}\n',
    },
  );
  expect(summary).toBe("1 test red only because a new name does not exist yet");
});

for (const [runner, script] of [
  ["vitest", "vitest --globals"],
  ["jest", "jest"],
  ["mocha", "mocha"],
]) {
  testWith(...(runner === "vitest" ? [] : [runner]))(
    `${runner} tells red from green, in tests that a loop names`,
    async () => {
      const spec = (value) => `const { add } = require("../src/add.js");
describe("add", () => {
  for (const a of [${value}]) {
    it(\`takes \${a}\`, () => require("node:assert").strictEqual(add(a, 2), 3));
  }
});
`;
      const repo = project({ "package.json": manifest(script), "src/add.js": ADD });
      if (runner === "vitest") repo.install("vitest");
      const judged = async (value) =>
        (await repo.write({ ...COERCES, "test/add.test.js": spec(value) }).judge({ only: ["redgreen"] })).row(
          "redgreen",
        );
      expect(await judged('"1"')).toMatchObject({ result: "PASS", summary: "1 test red without the change" });
      expect((await judged("1")).result).toBe("WARN");
    },
  );
}

test("a change that only removes a test runs no suite", async () => {
  const steps = [];
  const onProgress = ({ doing }) => doing && steps.push(doing);
  const { result } = await check(calculator(withTests(IDLE)), { ...COERCES, ...withTests() }, { onProgress });
  expect([result, steps]).toEqual(["SKIP", []]);
});

test("a test that is red through a lost `this` is red for a fault, not for a new name", async () => {
  const base = calculator({
    "src/add.js": `"use strict";\n${ADD}exports.add.twice = function (n) { return this(n, n); };\n`,
  });
  const { summary } = await check(base, {
    "src/add.js": `${ADD}exports.add.twice = (n) => exports.add(n, n);\n`,
    ...withTests('test("twice", () => assert.deepStrictEqual([1].map(add.twice), [2]));'),
  });
  expect(summary).toBe("1 test red without the change");
});
