import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { project, tempDir } from "../../support/project.js";
import { testWith } from "../../support/tools.js";

const fee = (test) => `exports.fee = function fee(weight) { return ${test} ? 9 : 4; };\n`;

/** Judges a moved boundary. Each run of the tests leaves a letter: "i" on instrumented code, and "r" on the real code. */
async function judge({ script = "node --test", check = "", files = {}, only = ["tests", "behaviour"] }) {
  const log = path.join(tempDir(), "runs");
  const repo = project({
    "package.json": JSON.stringify({ scripts: { test: script } }),
    "lib.js": fee("weight > 30"),
    "lib.test.js": `const assert = require("node:assert");
const fs = require("node:fs");
const { fee } = require("./lib.js");
const isReal = fs.readFileSync("lib.js", "utf8").length < 100;
fs.appendFileSync(${JSON.stringify(log)}, isReal ? "r" : "i");
const test = require("node:test");
test("works", () => { assert.deepEqual([fee(5), fee(80)], [4, 9]); ${check} });\n`,
    ...files,
  }).write({ "lib.js": fee("weight >= 30") });
  const verdict = await repo.judge({ only });
  return { verdict, runs: fs.readFileSync(log, "utf8"), call: verdict.of("behaviour")[0]?.witness.call };
}

describe.concurrent("the first run of a suite", () => {
  test("records the calls for the behaviour gate, which then runs no test", async () => {
    const { verdict, runs, call } = await judge({});
    expect([runs, call]).toEqual(["i", "fee(30)"]);
    expect(verdict.row("tests")).toMatchObject({ result: "PASS", summary: "1 test" });
  });

  test("records nothing if no gate needs it", async () => {
    expect((await judge({ only: ["tests"] })).runs).toBe("r");
  });

  test("is made again on the real code if a test objects to the recorder", async () => {
    const { verdict, runs, call } = await judge({ check: "assert.ok(isReal);" });
    expect([verdict.row("tests").result, runs, call]).toEqual(["PASS", "ir", "fee(30)"]);
  });

  test("shows the real code to the other steps of the script", async () => {
    const complain =
      'process.exitCode = +/>= 30 \\? 9 : 4; };\\n$/.test(require("fs").readFileSync("lib.js", "utf8"));';
    const { verdict } = await judge({
      script: "node style.js && node --test",
      files: { "style.js": complain },
    });
    expect(verdict.row("tests").result).toBe("FAIL");
  });

  test("is the only one to call the script's linter", async () => {
    const log = path.join(tempDir(), "lints");
    const scripts = { lint: `node lint.js`, test: "npm run lint && node --test" };
    const check = (weight) => `const test = require("node:test");
const assert = require("node:assert");
test("heavy", () => { assert.equal(require("./lib.js").fee(${weight}), 9); });\n`;
    const verdict = await project({
      "package.json": JSON.stringify({ scripts }),
      "lint.js": `require("fs").appendFileSync(${JSON.stringify(log)}, "x");`,
      "lib.js": fee("weight > 30"),
      "lib.test.js": check(31),
    })
      .write({ "lib.js": fee("weight >= 30"), "lib.test.js": check(30) })
      .judge({ only: ["tests", "behaviour", "redgreen"] });
    expect([verdict.row("redgreen").result, fs.readFileSync(log, "utf8")]).toEqual(["PASS", "x"]);
  });

  test("is of the real code under a threshold of coverage", async () => {
    const { runs, call } = await judge({ files: { ".c8rc.json": '{ "check-coverage": true }' } });
    expect([runs, call]).toEqual(["ri", "fee(30)"]);
  });
});

testWith("go", "gcc")("the recorder's lock hides no data race", async () => {
  const source = (test, effect = "") =>
    `package shop\n\nvar Last int\n\nfunc Fee(weight int) int {\n\tif ${test} {\n\t\treturn 9\n\t}\n\treturn 4\n}\n\nfunc Note() { ${effect} }\n`;
  const verdict = await project({
    "go.mod": "module shop\n\ngo 1.19\n",
    Makefile: "test:\n\tgo test -race ./...\n",
    "shop.go": source("weight > 30"),
    "shop_test.go": `package shop
import ("testing"; "time")
func TestFee(t *testing.T) {
	go func() { Note(); Fee(1) }()
	time.Sleep(100 * time.Millisecond)
	t.Log(Fee(2), Last)
}\n`,
  })
    .write({ "shop.go": source("weight >= 30", "Last++") })
    .judge({ only: ["tests", "behaviour"] });
  expect(verdict.row("tests").result).toBe("FAIL");
});
