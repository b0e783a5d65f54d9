import { expect, test } from "vitest";
import { findTestEdits } from "../../../../src/gates/behaviour/old-tests/edits.ts";
import { findRenames, followRenames } from "../../../../src/gates/behaviour/old-tests/renames.ts";
import { withOldSettings } from "../../../../src/gates/behaviour/old-tests/settings.ts";
import { inputFor } from "./support.js";

const JS = 'import { fee } from "../src/fee.js";\ntest("fee", () => {\n  expect(fee(1)).toBe(4);\n});\n';
const PYTHON = 'def fee(kg):\n    """\n    >>> fee(1)\n    4\n    """\n    return kg * 4\n';
const RUST =
  "pub fn fee() -> u8 { 4 }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() { assert_eq!(fee(), 4); }\n}\n";
const base = {
  "test/fee.test.js": JS,
  "test/fees.json": "[1]",
  "test/shape.test.js": 'test("a", () => {\n  expect(a()).toEqual({\n    text: `\n# One\n`,\n  });\n});\n',
  "fee_test.go": "package fee\nfunc ExampleFee() {\n\tfmt.Println(Fee())\n\t// Output: 4\n}\n",
  "fee.py": PYTHON,
  "src/lib.rs": RUST,
  "README.md": ">>> fee(1)\n4\n",
  "package.json": '{"version": "1", "jest": {"bail": 1}}',
  "tox.ini": "[pytest]\naddopts = --doctest-modules\n\n[flake8]\nselect = E\n",
};
const edit = (path, from, to) => ({ [path]: base[path].replace(from, to) });
const inTest = (from, to) => edit("test/fee.test.js", from, to);

test.each([
  ["a new test", inTest(/$/, 'describe("b", () => {\n  test("b", () => {\n    run();\n  });\n});\n')],
  [
    "a new assertion and import",
    { "test/fee.test.js": JS.replace("fee }", "fee, tax }").replace("4);", "4);\n  expect(tax()).toBe(1);") },
  ],
  ["a new file of tests, with a helper", { "test/b.test.js": JS, "test/helper.js": "export const a = 1;" }],
  ["a new Rust test", edit("src/lib.rs", /\}\n$/, "    #[test]\n    fn b() { fee(); }\n}\n")],
  [
    "only the code beside inline tests",
    { ...edit("src/lib.rs", "{ 4 }", "{ 5 }"), ...edit("fee.py", "* 4", "* 5") },
  ],
  ["other settings", { ...edit("package.json", '"1"', '"2"'), ...edit("tox.ini", "= E", "= W") }],
])("%s gives no reason to run the old tests", async (_what, edits) => {
  expect(await findTestEdits(inputFor(base, edits))).toEqual([]);
});

test.each([
  ["a new statement in an old test", inTest("  expect", "  prepare();\n  expect"), "tests"],
  ["an import from elsewhere", inTest("src/fee", "src/fake/fee"), "tests"],
  ["an import for its effect", inTest(/^/, 'import "./patch.js";\n'), "tests"],
  [
    "a new line in an old assertion",
    edit("test/shape.test.js", "    text", "    late: 0,\n    text"),
    "tests",
  ],
  ["a line of text that looks like a comment", edit("test/shape.test.js", "One", "Two"), "tests"],
  ["the output of a Go example", edit("fee_test.go", "4", "5"), "tests"],
  ["a deleted file of data", { "test/fees.json": null }, "tests"],
  ["a new conftest", { "conftest.py": "import os\n" }, "tests"],
  ["an edited Rust test", edit("src/lib.rs", "), 4", "), 5"), "inline"],
  ["an edited doctest", edit("fee.py", "    4", "    5"), "inline"],
  ["an edited example on a page", edit("README.md", "4", "5"), "page"],
  ["a runner's key", edit("package.json", "bail", "silent"), "settings"],
])("%s bears on the old tests", async (_what, edits, kind) => {
  expect(await findTestEdits(inputFor(base, edits))).toMatchObject([{ kind }]);
});

test("only the runner's table of a shared file goes back", () => {
  const edits = { "tox.ini": "[pytest]\naddopts = -k fast\n\n[flake8]\nselect = W\n" };
  const { text } = withOldSettings(inputFor(base, edits).change.files[0]);
  expect(text.split(/\n+/)).toEqual([
    "[flake8]",
    "select = W",
    "[pytest]",
    "addopts = --doctest-modules",
    "",
  ]);
});

test.each([
  ["a renamed function", ["fee", "cost"], JS.replace(/fee(?=[ (])/g, "cost")],
  ["a library's function that gave way to another", ["ceil", "floor"], undefined],
])("an old test and %s", (_what, [from, to], followed) => {
  const files = { "src/fee.js": "export const fee = (kg) => Math.ceil(kg);", "test/fee.test.js": JS };
  if (!followed) files["test/fee.test.js"] = JS.replace("4", "Math.ceil(1)");
  const edits = Object.entries(files).map(([path, text]) => [
    path,
    text.replace(new RegExp(`${from}(?=[ (])`, "g"), to),
  ]);
  const [source, tests] = inputFor(files, Object.fromEntries(edits)).change.files;
  expect(followRenames(tests, findRenames([source]))).toBe(followed);
});

test("an old test follows a module that has moved, and keeps its expectation", () => {
  const moved = JS.replace("src/fee", "src/prices/index");
  const edits = { "src/fee.js": null, "test/fee.test.js": moved.replace("4", "5") };
  const [source, tests] = inputFor({ ...base, "src/fee.js": "" }, edits).change.files;
  expect(followRenames(tests, findRenames([source]))).toBe(moved);
});

test.each([
  ["node --import ./setup.js --test", "node --test"],
  ["node --import tsx --test", undefined],
  ["mocha -r ./setup.js", undefined],
])("a test script that becomes %j goes back to %j", (script, restored) => {
  const manifest = (test) => ({ "package.json": JSON.stringify({ scripts: { test } }) });
  const reversion = withOldSettings(inputFor(manifest("node --test"), manifest(script)).change.files[0]);
  expect(reversion && JSON.parse(reversion.text).scripts.test).toBe(restored);
});
