import fs from "node:fs";
import { which } from "../../../src/platform/process/which.ts";
import { jest } from "../../../src/testing/runners/jest.ts";
import { mocha } from "../../../src/testing/runners/mocha.ts";
import { borp, nodeTest } from "../../../src/testing/runners/node-test.ts";
import { ava, tape } from "../../../src/testing/runners/tap.ts";
import { vitest } from "../../../src/testing/runners/vitest.ts";
import { ADD, BROKEN_ADD, manifest } from "../../gates/tests/support.js";
import { testRunner } from "../../support/runners.js";

const FILE = "test/add.test.js";
const DESCRIBED = `describe("sums", () => {
  it("adds", () => require("assert").strictEqual(add(1, 2), 3));
  it("other", () => {});
});`;
const TAPED = `require("tape")("sums", (t) => {
  t.equal(add(1, 2), 3, "adds");
  t.pass("other");
  t.end();
});`;

const FLAT = `const test = require("ava");
test("adds", (t) => t.is(add(1, 2), 3));
test("other", (t) => t.pass());`;

const calculator = (script, tests) => ({
  files: {
    ".gitignore": "node_modules\n",
    "package.json": manifest(script),
    "src/add.js": ADD,
    [FILE]: `const { add } = require("../src/add.js");\n${tests}\n`,
  },
  fault: { "src/add.js": BROKEN_ADD },
  finds: `${FILE}:3`,
  results: ["failed sums > adds", "passed sums > other"],
});

/** Gives the project the node_modules in which the runner on PATH is installed. */
const fromPath = (program) => ({
  needs: [program],
  prepare: (repo) => repo.installFrom(fs.realpathSync(which(program)).replace(/(?<=\/node_modules)\/.*/, "")),
});

testRunner(vitest, {
  ...calculator("vitest --globals", DESCRIBED),
  prepare: (repo) => repo.install("vitest"),
});
testRunner(
  nodeTest,
  calculator("node --test", `const { describe, it } = require("node:test"); ${DESCRIBED}`),
);
testRunner(borp, {
  ...calculator("borp", `const { describe, it } = require("node:test"); ${DESCRIBED}`),
  ...fromPath("borp"),
});
testRunner(ava, { ...calculator("ava", FLAT), ...fromPath("ava"), results: ["failed adds", "passed other"] });
testRunner(jest, { ...calculator("jest", DESCRIBED), ...fromPath("jest") });
testRunner(mocha, { ...calculator("mocha", DESCRIBED), ...fromPath("mocha") });
testRunner(tape, { ...calculator("tape test/*.js", TAPED), ...fromPath("tape") });
