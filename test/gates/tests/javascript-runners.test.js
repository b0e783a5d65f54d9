import fs from "node:fs";
import { expect } from "vitest";
import { which } from "../../../src/platform/process/which.ts";
import { project } from "../../support/project.js";
import { testWith } from "../../support/tools.js";
import { ADD, BROKEN_ADD, check, manifest } from "./support.js";

const FILE = "test/add.test.js";

const DESCRIBED = `const assert = require("assert");
const { add } = require("../src/add.js");
describe("sums", () => {
  it("old", () => assert.fail("long broken"));
  it("adds", () => assert.strictEqual(add(1, 2), 3));
  it.skip("later", () => {});
});
`;

const TAPED = `const test = require("tape");
const { add } = require("../src/add.js");
test("sums", (t) => {
  t.equal(1, 2, "old");
  t.equal(add(1, 2), 3, "adds");
  t.end();
});
`;

/** A project that has the node_modules in which the runner on PATH is installed. */
function calculatorWith(runner, script, tests) {
  const modules = fs.realpathSync(which(runner)).replace(/(?<=\/node_modules)\/.*/, "");
  return project({
    ".gitignore": "node_modules\n",
    "package.json": manifest(script),
    "src/add.js": ADD,
    [FILE]: tests,
  }).installFrom(modules);
}

for (const [runner, script, tests] of [
  ["jest", "env MODE=unit jest --bail", DESCRIBED],
  ["mocha", "node -e 0 && mocha --bail -R dot 'test/*.js'", DESCRIBED],
  ["tape", "tape 'test/**/*.js' | cat", TAPED],
]) {
  testWith(runner)(`under "${script}", a new failure shows at its line, past an old one`, async () => {
    const row = await check(calculatorWith(runner, script, tests).write({ "src/add.js": BROKEN_ADD }));
    expect(row.findings).toMatchObject([
      { rule: "introduced", blocking: true, file: FILE, line: 5 },
      { rule: "pre-existing", blocking: false, file: FILE, line: 4 },
    ]);
  });
}

testWith("mocha")("a change that keeps mocha from loading the tests blocks", async () => {
  const repo = calculatorWith("mocha", "mocha", DESCRIBED).write({ "src/add.js": "exports.add = (" });
  expect((await check(repo)).findings).toMatchObject([{ rule: "introduced", blocking: true }]);
});
