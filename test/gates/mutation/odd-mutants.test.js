import { expect, test } from "vitest";
import { project } from "../../support/project.js";

/** It passes in a worker, and fails in any run of the project's own command that is not narrowed to other files. */
const TRIPWIRE = 'test("is spared", () => assert(process.env.PROOFMARK_TEST_FILE));';
const CHILD = `test("asks a child", () => {
  assert.equal(require("node:child_process").execFileSync("node", ["-p", "f = require('./fee.js'), f.tip(1), f.tax(4)"]), 8);
});`;
const FEE = `exports.fee = (kg) => kg + 1;
exports.tax = (kg) => kg * 2;
exports.tip = (kg) => kg - 3;
`;

test.each([
  ["node --test", 'const { test } = require("node:test");'],
  ["vitest --globals", ""],
])("under %s, an unloaded file and a child process cost no run of the whole suite", async (script, head) => {
  const file = (body) => `${head}\nconst assert = require("node:assert");\n${body}\n`;
  const repo = project({
    "proofmark.yaml": "gates: { behaviour: off }",
    "package.json": JSON.stringify({ scripts: { test: script } }),
    "fee.test.js": file('test("fee", () => assert.equal(require("./fee.js").fee(2), 3));'),
    "child.test.js": file(CHILD),
    "other.test.js": file(TRIPWIRE),
  }).write({ "fee.js": FEE, "idle.js": "exports.idle = (kg) => kg - 1;\n" });
  if (!head) repo.install("vitest");
  const verdict = await repo.judge({ only: ["mutation"] });

  expect(verdict.row("mutation")).toMatchObject({ result: "WARN", mutants: { killed: 2 } });
  expect(verdict.of("mutation").map(({ rule, file, line }) => `${rule} ${file}:${line}`)).toEqual([
    "survived fee.js:3",
    "uncovered idle.js:1",
  ]);
});

test("where the tests import the whole package, a file that it never loads is uncovered, and a script is a note", async () => {
  const idle = "exports.idle = (kg) => kg - 1;\n";
  const verdict = await project({
    "proofmark.yaml": "gates: { behaviour: off }",
    "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
    "index.js": FEE,
    "test/fee.js":
      'require("node:test")("fee", () => require("node:assert").equal(require("..").fee(2), 3));\n',
  })
    .write({ "idle.js": idle, "scripts/release.js": idle })
    .judge({ only: ["mutation"] });
  expect(verdict.of("mutation").map(({ severity, rule, file }) => `${severity} ${rule} ${file}`)).toEqual([
    "P2 uncovered idle.js",
    "P3 uncovered scripts/release.js",
  ]);
});
