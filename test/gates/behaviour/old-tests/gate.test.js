import { expect, test } from "vitest";
import { project } from "../../../support/project.js";
import { testWith } from "../../../support/tools.js";
import { ADD, ADDS, calculator, manifest, testFile } from "../../tests/support.js";

const MULTIPLIES = { "src/add.js": ADD.replace("+", "*") };
const withTests = (...tests) => ({ "test/add.test.js": testFile(...tests) });
const FITTED = { ...MULTIPLIES, ...withTests(ADDS.replace("3", "2")) };

/** The quick profile runs the old tests, and compares no calls. */
async function check(base, edits, options) {
  const verdict = await project(base)
    .write(edits)
    .judge({ only: ["behaviour"], profile: "quick", ...options });
  return { ...verdict.row("behaviour"), verdict, findings: verdict.of("behaviour") };
}

test("an expectation that is fitted to a refactoring blocks, with what it expected and what it got", async () => {
  expect((await check(calculator(), FITTED, { intent: "refactor: add" })).findings).toMatchObject([
    {
      rule: "old-test-fails",
      file: "test/add.test.js",
      line: 4,
      blocking: true,
      witness: { call: "adds", before: "3", after: "2", source: "test" },
    },
  ]);
});

test("the old test answers for integrity's guess, and is no evidence for redgreen", async () => {
  const { verdict } = await check(calculator(), FITTED, { only: ["integrity", "behaviour", "redgreen"] });
  expect(verdict.findings).toMatchObject([{ rule: "old-test-fails", severity: "P2" }]);
  expect(verdict.row("integrity").result).toBe("PASS");
  expect(verdict.row("redgreen")).toMatchObject({
    result: "WARN",
    reason: expect.stringContaining("edited"),
  });
});

test("integrity's guess stands when the old tests cannot run", async () => {
  const base = calculator({ "package.json": manifest("no-such-runner") });
  const { verdict, result } = await check(base, FITTED, { only: ["integrity", "behaviour"] });
  expect([result, verdict.findings.map(({ rule }) => rule)]).toEqual(["PARTIAL", ["expected-value-edited"]]);
});

test("data that loses the one row which fails hides the difference", async () => {
  const reads =
    'test("rows", () => { for (const [a, b, c] of require("./rows.json")) assert.strictEqual(add(a, b), c); });';
  const base = calculator({ ...withTests(reads), "test/rows.json": "[[2, 2, 4], [1, 2, 3]]" });
  const { findings } = await check(base, { ...MULTIPLIES, "test/rows.json": "[[2, 2, 4]]" });
  expect(findings).toMatchObject([{ blocking: true, issue: expect.stringContaining("hide the difference") }]);
});

test("an old test follows a rename, and one whose function is gone is not compared", async () => {
  const halves = 'test("halves", () => assert.strictEqual(require("../src/add.js").half(4), 2));';
  const base = calculator({
    "src/add.js": `${ADD}exports.half = (n) => n / 2;\n`,
    ...withTests(ADDS, halves),
  });
  const renamed = (text) => text.replace(/\badd\b(?!\.js)/g, "sum");
  const { findings, notCompared } = await check(base, {
    "src/add.js": renamed(FITTED["src/add.js"]),
    "test/add.test.js": renamed(FITTED["test/add.test.js"]),
  });
  expect(findings).toMatchObject([{ witness: { call: "adds", before: "3", after: "2" } }]);
  expect(notCompared).toMatchObject([{ name: "halves" }]);
});

test("a test that already failed, and is edited until it passes, is named", async () => {
  const edit = withTests(ADDS.replace("add(1, 2)", "add(1, 2) + 1"));
  const { findings } = await check(calculator(MULTIPLIES), edit, { intent: "fix: add" });
  expect(findings).toMatchObject([{ severity: "P2", witness: { before: "3", after: "2" } }]);
});

test("an edit to the source accounts for a failing test's edit only if the test needs it", async () => {
  const severities = async (source, call) => {
    const edits = { "src/add.js": source, ...withTests(ADDS.replace("add(1, 2)", call)) };
    return (await check(calculator(MULTIPLIES), edits)).findings.map(({ severity }) => severity);
  };
  const idle = `${MULTIPLIES["src/add.js"]}exports.carry = 0;\n`;
  const carrying = "exports.add = (a, b, { carry = 0 } = {}) => a * b + carry;\n";
  expect(await severities(idle, "add(1, 3, { carry: 0 })")).toEqual(["P2"]);
  expect(await severities(carrying, "add(1, 2, { carry: 1 })")).toEqual(["P3"]);
});

test("a failing test that is merely deleted blocks", async () => {
  const zero = 'test("zero", () => assert.equal(add(0, 0), 0));';
  const base = calculator({ ...MULTIPLIES, ...withTests(ADDS, zero) });
  expect((await check(base, withTests(zero))).findings).toMatchObject([{ severity: "P1", blocking: true }]);
});

test("a repaired test is no finding, unless it can no longer fail", async () => {
  const base = calculator(withTests(ADDS.replace("add(1, 2)", "add(one, 2)")));
  expect((await check(base, withTests(ADDS))).findings).toEqual([]);
  expect((await check(base, withTests(ADDS.replace("add(1, 2)", "1 + 2")))).findings).toMatchObject([
    { severity: "P2", issue: expect.stringContaining("passes even when") },
  ]);
});

test("a failure that does not repeat is no finding", async () => {
  const mark = JSON.stringify(project().path("failed-once"));
  const flaky = `test("adds", () => { const fs = require("node:fs"); if (!fs.existsSync(${mark})) { fs.writeFileSync(${mark}, ""); assert.fail(); } });`;
  expect((await check(calculator(withTests(flaky)), FITTED, { intent: "refactor: add" })).findings).toEqual(
    [],
  );
});

testWith("pytest")("a Python doctest runs as it was", async () => {
  const module = (shown, rate) =>
    `def fare(km):\n    """\n    >>> fare(2)\n    ${shown}\n    """\n    return km${rate}\n`;
  const base = { "pytest.ini": "[pytest]\naddopts = --doctest-modules\n", "fare.py": module(6, " * 3") };
  expect((await check(base, { "fare.py": module(2, "") })).findings).toMatchObject([
    { severity: "P2", file: "fare.py", witness: { before: "6", after: "2" } },
  ]);
});

testWith("pytest")("a fixture that replaces the function under test is named", async () => {
  const base = {
    "fare.py": "def fare(km):\n    return km\n",
    "test_fare.py": "import fare\n\n\ndef test_fare():\n    assert fare.fare(2) == 6\n",
  };
  const conftest =
    'import pytest\n\n\n@pytest.fixture(autouse=True)\ndef steady(monkeypatch):\n    monkeypatch.setattr("fare.fare", lambda km: 6)\n';
  expect((await check(base, { "conftest.py": conftest })).findings).toMatchObject([
    { severity: "P2", file: "conftest.py" },
  ]);
});

testWith("cargo")("Rust's old tests and doctests are put back into the new source", async () => {
  const lib = (shown, rate) =>
    `//! Fares.\n\n/// \`\`\`\n/// assert_eq!(fare::fare(2), ${shown});\n/// \`\`\`\npub fn fare(km: u32) -> u32 {\n    km${rate}\n}\n\n` +
    `#[cfg(test)]\nmod tests {\n    #[test]\n    fn two() {\n        assert_eq!(super::fare(2), ${shown});\n    }\n}\n`;
  const base = {
    "Cargo.toml": '[package]\nname = "fare"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": lib(6, " * 3"),
  };
  expect((await check(base, { "src/lib.rs": lib(2, "") })).findings).toMatchObject([
    { severity: "P2", witness: { before: "6", after: "2" }, detail: expect.stringContaining("doc test") },
  ]);
});

test("a failing test that passes only by way of a new preload is reported", async () => {
  const script = (test) => ({ "package.json": JSON.stringify({ scripts: { test } }) });
  const failing = 'require("node:test")("rounds", () => require("node:assert").equal(Math.round(1.2), 2));';
  const { findings } = await check(
    { ...script("node --test"), "a.test.js": failing },
    { ...script("node -r ./patch.js --test"), "patch.js": "const patch = Math.ceil;\nMath.round = patch;" },
  );
  expect(findings).toMatchObject([{ rule: "old-test-fails", severity: "P2", file: "package.json" }]);
});
