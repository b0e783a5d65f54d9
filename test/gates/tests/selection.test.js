import { expect, test } from "vitest";
import { project } from "../../support/project.js";
import { ADD, BROKEN_ADD, calculator, check, HARMLESS, manifest, testFile } from "./support.js";

const unrelated = (code = "") => `${code}\nrequire("node:test").test("other", () => {});\n`;
const three = (files) =>
  calculator({ "test/b.test.js": unrelated(), "test/c.test.js": unrelated(), ...files });

test("only the tests that import the change run, and still catch it", async () => {
  const row = await check(project(three()).write({ "src/add.js": BROKEN_ADD }));
  expect(row).toMatchObject({ summary: "1 test, 1 of 3 test files chosen", rules: ["introduced"] });
});

test.each([
  [
    "a test starts a program",
    { "test/b.test.js": unrelated('require("node:child_process");') },
    {},
    "3 tests",
  ],
  ["data changes", {}, { "src/rates.json": "{}" }, "3 tests"],
  [
    "the script preloads the change",
    { "package.json": manifest("node --require ./src/add.js --test test/*.test.js") },
    {},
    "3 tests",
  ],
  [
    "the runner's settings name a file that loads the change",
    { ".mocharc.json": '{ "require": "./tools/boot" }', "tools/boot.js": 'require("../src/add.js");\n' },
    {},
    "3 tests",
  ],
  [
    "NODE_OPTIONS preloads the change",
    { "package.json": manifest("NODE_OPTIONS='-r ./src/add.js' node --test test/*.test.js") },
    {},
    "3 tests",
  ],
  ["coverage has a threshold", { ".c8rc.json": '{ "check-coverage": true }' }, {}, "3 tests"],
  [
    "a test lies outside the script's files",
    { "test/slow/add.test.js": testFile('test("no", () => assert.fail());') },
    {},
    "1 test, 1 of 3 test files chosen",
  ],
])("the choice when %s", async (_, base, edits, summary) => {
  const row = await check(project(three(base)).write({ ...HARMLESS, ...edits }));
  expect(row).toMatchObject({ result: "PASS", summary });
});

test("a function is untested only if no chain of calls leads to it", async () => {
  const source = [
    "function inner(a) { return a; }",
    "function spare(a) { return onlyForSpare(a); }",
    "function onlyForSpare(a) { return a; }",
    "function add(a, b) { return inner(a) + b; }",
    "module.exports = { add, inner, spare, onlyForSpare };",
  ];
  const row = await check(project(calculator()).write({ "src/add.js": source.join("\n") }));
  expect([row.result, row.findings.map(({ line }) => line)]).toEqual(["PARTIAL", [2, 3]]);
});

test.each([
  ["walks a module's exports", 'const all = require("../src/add.js");\nObject.values(all);'],
  ["starts a program", 'require("node:child_process");\nrequire("../src/add.js");'],
])("nothing is called untested on a doubt: a test %s", async (how, code) => {
  const file = how === "starts a program" ? "src/cli.js" : "src/add.js";
  const repo = project(calculator({ "test/b.test.js": unrelated(code) }));
  expect((await check(repo.write({ [file]: `${ADD}exports.spare = () => 1;\n` }))).result).toBe("PASS");
});

test("old failures with one cause are one finding", async () => {
  const failing = ["a", "b", "c"].map(
    (name) => `test("${name}", () => { throw new TypeError("no database"); });`,
  );
  const row = await check(project(calculator({ "test/old.test.js": testFile(...failing) })).write(HARMLESS));
  expect(row.findings.map(({ issue }) => issue)).toEqual([
    expect.stringContaining("2 more failures may share"),
  ]);
});

test("a crash says how many tests it kept from running", async () => {
  const row = await check(project(calculator()).write({ "src/add.js": 'throw new Error("boom");\n' }));
  expect(row.findings[0].issue).toContain("It kept at least 1 test from running.");
});

test("a method is untested only if nothing but its name could call it", async () => {
  const source = [
    "class Sum {",
    "  plus(a, b) { return this.whole(a) + b; }",
    "  whole(a) { return a; }",
    "  spare(a) { return a; }",
    "  toJSON() { return 1; }",
    "}",
    "class Pipe extends Map {",
    "  hooked() { return 1; }",
    "}",
    "exports.add = (a, b) => new Sum().plus(a, b);",
    "exports.Sum = Sum;",
    "exports.Pipe = Pipe;",
  ].join("\n");
  const repo = project(calculator());
  const lines = async (text) =>
    (await check(repo.write({ "src/add.js": text }))).findings.map(({ line }) => line);
  expect(await lines(source)).toEqual([4]);
  expect(await lines(source.replace(".plus(", '["pl" + "us"]('))).toEqual([]);
});

test("functions past the limit are a gap, not taken as tested", async () => {
  const names = Array.from({ length: 201 }, (_, index) => `step${index}`);
  const steps = names.map((name) => `exports.${name} = function ${name}(a) { return a; };`).join("\n");
  const row = await check(project(calculator()).write({ "src/steps.js": `${steps}\n` }));
  expect(row.gaps).toContainEqual(expect.stringContaining("Only 200 of 201 changed functions"));
});

test("a page that code reads runs its tests, and one that is only mentioned does not", async () => {
  const reads =
    'test("greets", () => assert.match(require("node:fs").readFileSync("prompts/hi.md", "utf8"), /Hi/));';
  const repo = project(
    three({ "prompts/hi.md": "Hi\n", "test/hi.test.js": testFile("// See README.md.", reads) }),
  );
  expect((await check(repo.write({ "README.md": "# Sums\n" }))).result).toBe("SKIP");
  expect((await check(repo.write({ "prompts/hi.md": "Bye\n" }))).rules).toEqual(["introduced"]);
});
