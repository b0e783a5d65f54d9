import path from "node:path";
import { expect, test } from "vitest";
import { project, tempDir } from "../../support/project.js";
import { testWith } from "../../support/tools.js";
import {
  ADD,
  ADDS,
  BROKEN_ADD,
  calculator,
  check,
  HARMLESS,
  manifest,
  OLD_FAILURE,
  testFile,
} from "./support.js";

test("passing tests pass, and are counted", async () => {
  expect(await check(project(calculator()).write(HARMLESS))).toMatchObject({
    result: "PASS",
    summary: "1 test",
  });
});

test("a new failure blocks at its line, with the assertion's message", async () => {
  const { result, findings } = await check(project(calculator()).write({ "src/add.js": BROKEN_ADD }));
  expect(result).toBe("FAIL");
  expect(findings).toMatchObject([{ rule: "introduced", severity: "P1", file: "test/add.test.js", line: 4 }]);
  expect(findings[0].detail).toContain("-1 !== 3");
  expect(findings[0].detail).not.toContain(process.env.TEST_SANDBOX);
});

test("a new test that fails blocks", async () => {
  const repo = project(calculator()).write({ "test/new.test.js": testFile(OLD_FAILURE) });
  expect(await check(repo)).toMatchObject({ result: "FAIL", rules: ["introduced"] });
});

test("an old failure is reported and does not block, even when its file is renamed", async () => {
  const old = testFile(ADDS, OLD_FAILURE);
  const repo = project(calculator({ "test/old.test.js": old }));
  const row = await check(repo.write({ "test/old.test.js": null, "test/moved.test.js": old }));
  expect(row).toMatchObject({ result: "WARN", rules: ["pre-existing"] });
  expect(row.findings[0].issue).toMatch(/as it does without this change\.$/);
});

test("an old failure does not hide a new one of the same name", async () => {
  const twins = testFile(OLD_FAILURE.replace("old", "adds"), ADDS);
  const row = await check(
    project(calculator({ "test/add.test.js": twins })).write({ "src/add.js": BROKEN_ADD }),
  );
  expect(row.findings).toMatchObject([
    { rule: "introduced", line: 5 },
    { rule: "pre-existing", line: 4 },
  ]);
});

test("an old failure does not hide a new one later in the script", async () => {
  const repo = project(
    calculator({
      "package.json": manifest("node --test test/old.test.js && node --test test/add.test.js"),
      "test/old.test.js": testFile(OLD_FAILURE),
    }),
  );
  expect((await check(repo.write({ "src/add.js": BROKEN_ADD }))).rules).toEqual([
    "introduced",
    "pre-existing",
  ]);
});

test("a test that fails once is flaky", async () => {
  const mark = JSON.stringify(path.join(tempDir(), "ran"));
  const moody = `const fs = require("node:fs");
test("moody", () => { if (!fs.existsSync(${mark})) { fs.writeFileSync(${mark}, ""); assert.fail("first run"); } });`;
  const repo = project(calculator()).write({ "test/moody.test.js": testFile(moody) });
  expect(await check(repo)).toMatchObject({ result: "WARN", rules: ["flaky"] });
});

test("a failure that needs another test to run first is not flaky", async () => {
  const repo = project(
    calculator({
      "package.json": manifest("node --test --test-concurrency=1 test/*.test.js"),
      "test/z.test.js": testFile('test("tidy", () => assert(!require("node:fs").existsSync("litter")));'),
    }),
  );
  repo.write({
    "test/a.test.js": testFile('test("drops", () => require("node:fs").writeFileSync("litter", ""));'),
  });
  expect((await check(repo)).findings).toMatchObject([{ rule: "introduced", file: "test/z.test.js" }]);
});

test("a failure in a file that the base could not load is inconclusive", async () => {
  const repo = project(calculator({ "src/add.js": "exports.add = (" })).write({ "src/add.js": BROKEN_ADD });
  expect(await check(repo)).toMatchObject({ result: "ERROR", rules: ["inconclusive"] });
});

test("a step of the script that starts to fail blocks, though no test does", async () => {
  const repo = project(calculator({ "package.json": manifest("node src/add.js && node --test") }));
  const row = await check(repo.write({ "src/add.js": 'throw new Error("no build");\n' }));
  expect(row.findings).toMatchObject([{ rule: "introduced", file: "src/add.js", line: 1 }]);
});

test("a command with no per-test results that fails on both sides is an error", async () => {
  const repo = project(calculator({ "package.json": manifest("node -e 'process.exit(1)'") }));
  expect((await check(repo.write(HARMLESS))).result).toBe("ERROR");
});

test("one file that loads on neither side is a gap", async () => {
  const repo = project(calculator({ "test/db.test.js": 'require("no-such-driver");\n' }));
  expect(await check(repo.write(HARMLESS))).toMatchObject({ result: "PARTIAL", rules: ["pre-existing"] });
});

test("failures with one cause are one finding", async () => {
  const files = Object.fromEntries(["a", "b"].map((name) => [`test/${name}.test.js`, testFile(ADDS)]));
  const { findings } = await check(project(calculator(files)).write({ "src/add.js": "exports.sum = 1;\n" }));
  expect(findings).toHaveLength(1);
  expect(findings[0].issue).toContain(
    "2 more failures may share its cause (TypeError: add is not a function)",
  );
});

/** A test that fails on those of its runs, counted across both sides, for which `when` holds. */
function failingOnRuns(when) {
  const counter = JSON.stringify(path.join(tempDir(), "runs"));
  return `const fs = require("node:fs");
fs.appendFileSync(${counter}, "x");
const run = fs.statSync(${counter}).size;
exports.add = (a, b) => (${when} ? 0 : a + b);\n`;
}

test("a steady test that the change makes fail now and then blocks", async () => {
  const row = await check(project(calculator()).write({ "src/add.js": failingOnRuns("run % 3 === 1") }));
  expect(row).toMatchObject({ result: "FAIL", rules: ["introduced"] });
  expect(row.findings[0].issue).toContain("now and then with this change, and never in 10 runs without it");
});

test("a test that fails now and then on both sides is flaky", async () => {
  const moody = failingOnRuns("run % 3 === 1");
  const repo = project(calculator({ "src/add.js": moody })).write({
    "src/add.js": `${moody}exports.zero = 0;\n`,
  });
  expect(await check(repo)).toMatchObject({ result: "WARN", rules: ["flaky"] });
});

const TWO_CHECKS = `test("adds twice", () => {
  assert.strictEqual(add(1, 2), 3);
  assert.strictEqual(add(0, 0), 1);
});`;
const withRedTest = (files) => project(calculator({ "test/add.test.js": testFile(TWO_CHECKS), ...files }));

test("a red test that now fails earlier blocks, though lines were added above it", async () => {
  const repo = withRedTest().write({
    "src/add.js": BROKEN_ADD,
    "test/add.test.js": testFile("", "", TWO_CHECKS),
  });
  const row = await check(repo);
  expect(row).toMatchObject({ result: "FAIL", rules: ["introduced"] });
  expect(row.findings[0].issue).toContain("now earlier than without this change, where it gets to line 8");
});

test("a red test that now fails with another kind of error blocks", async () => {
  const repo = withRedTest().write({ "src/add.js": "exports.add = (a, b) => (a ? a + b : a.b.c);\n" });
  expect((await check(repo)).findings).toMatchObject([
    { rule: "introduced", issue: expect.stringContaining("TypeError") },
  ]);
});

test("a red test that now gets further does not block, and proves nothing of the code that it reaches", async () => {
  const row = await check(withRedTest({ "src/add.js": BROKEN_ADD }).write({ "src/add.js": ADD }));
  expect(row).toMatchObject({ result: "PARTIAL", rules: ["pre-existing"] });
  expect(row.reason).toContain("may be all that tests the changed lines of src/add.js");
});

test.each([
  ["runs", "  return b + a;", "WARN"],
  ["does not run", "  if (a === 0) {\n    return b;\n  }\n  return a + b;", "PARTIAL"],
])("beside a red test, changed code that a passing test %s", async (_, body, result) => {
  const source = (text) => `exports.add = (a, b) => {\n${text}\n};\n`;
  const repo = withRedTest({ "src/add.js": source("  return a + b;"), "test/green.test.js": testFile(ADDS) });
  expect(await check(repo.write({ "src/add.js": source(body) }))).toMatchObject({
    result,
    rules: ["pre-existing"],
  });
});

test("a red test that the change edits, or that the intent names, blocks", async () => {
  const edited = withRedTest().write({ "test/add.test.js": testFile(TWO_CHECKS.replace("0), 1", "0), 2")) });
  expect((await check(edited)).findings).toMatchObject([
    { rule: "introduced", issue: expect.stringContaining("edits it") },
  ]);
  const judge = (intent) =>
    withRedTest()
      .write(HARMLESS)
      .judge({ only: ["tests"], intent });
  expect((await judge('Mend "adds twice"')).blocking).toMatchObject([
    { issue: expect.stringContaining("intent names it") },
  ]);
  expect((await judge("The cart adds twice as fast")).blocking).toEqual([]);
});

test("a change that makes the suite hang blocks, and a suite that hangs anyway is an error", async () => {
  const hangs = { "src/add.js": "exports.add = () => { for (;;); };\n" };
  const judge = (repo, timeout) => repo.judge({ only: ["tests"], settings: { test: { timeout } } });
  const { blocking } = await judge(project(calculator()).write(hangs), 10);
  expect(blocking).toMatchObject([
    { rule: "introduced", issue: expect.stringContaining("does not end within 10 s") },
  ]);
  expect((await judge(project(calculator(hangs)).write({ "src/new.js": ADD }), 1)).row("tests").result).toBe(
    "ERROR",
  );
});

test("a runner that refuses our reporter is judged by the project's own command", async () => {
  const mocha = `#!/bin/sh\n[ $# = 0 ] || { echo "unknown option $1"; exit 1; }\nexec node test/add.test.js >/dev/null\n`;
  const repo = project(calculator({ ".gitignore": "node_modules\n", "package.json": manifest("mocha") }));
  repo.write({ "node_modules/.bin/mocha": mocha });
  expect(await check(repo.write(HARMLESS))).toMatchObject({
    result: "PASS",
    summary: "1 command by exit code",
  });
  expect(await check(repo.write({ "src/add.js": BROKEN_ADD }))).toMatchObject({
    result: "FAIL",
    rules: ["introduced"],
  });
});

testWith("go")(
  "a module that only depends on the change, and never could be tested, is a gap with its cause",
  async () => {
    const fare = (amount) => `package fare\n\nfunc Fare() int { return ${amount} }\n`;
    const tested = (name, imports, call) =>
      `package ${name}\n\nimport (\n${imports}"testing"\n)\n\nfunc TestFare(t *testing.T) {\nif ${call} < 1 {\nt.Fail()\n}\n}\n`;
    const repo = project({
      "go.mod": "module fare\n\ngo 1.21\n",
      "fare.go": fare(1),
      "fare_test.go": tested("fare", "", "Fare()"),
      "web/go.mod": "module web\n\ngo 1.18\n\nrequire fare v0.0.0\n\nreplace fare => ../\n",
      "web/web_test.go": tested("web", '"fare"\n', "fare.Fare()"),
    });
    expect(await check(repo.write({ "fare.go": fare(2) }))).toMatchObject({
      result: "PARTIAL",
      gaps: [expect.stringContaining("go: updates to go.mod needed")],
    });
    expect((await check(repo.write({ "web/web.go": "package web\n" }))).result).toBe("ERROR");
  },
);
