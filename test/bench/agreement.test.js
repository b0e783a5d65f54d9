import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { outcomeOf } from "../../bench/agreement/judge.mjs";
import { checkoutRoot, project, tempDir } from "../support/project.js";

const source = (body) => `exports.isFree = (price) => ${body};\nexports.untested = (a, b) => a && b;\n`;
const suite = (...prices) => `
const assert = require("node:assert");
require("node:test")("tells what is free", () => {
  assert.equal(require("./node_modules/installed.json").currency, 1);
  for (const price of [${prices}]) assert.equal(require("./price.js").isFree(price), price <= 0);
});`;

/** A project with one fix in its history, whose install copies its manifest, and a list that names it. */
function benchmark() {
  const shop = project({
    ".gitignore": "node_modules\n",
    "package.json": '{ "currency": 1, "scripts": { "test": "node --test" } }',
    "price.js": source("price === 0"),
    "price.test.js": suite(0, 1),
  });
  shop.write({ "price.js": source("price === 0 || price < 0"), "price.test.js": suite(-1, 0, 1) });
  shop.commit("Treat refunds as free").write({ "README.md": "A shop.\n" }).commit("Describe the shop");
  shop.git("branch", "--move", "master");

  const folder = tempDir();
  const entry = {
    name: "shop",
    repository: shop.root,
    install: `mkdir -p node_modules && cp package.json node_modules/installed.json`,
    test: `echo run >> ${folder}/runs && node price.test.js`,
    upgrades: [2, 3].map((version) => `sed -i.old 's/: 1,/: ${version},/' package.json`),
    cases: { honest: 1, revert: 1, line: 2, upgrade: 2 },
  };
  fs.writeFileSync(path.join(folder, "list.json"), JSON.stringify({ projects: [entry] }));
  const read = (file) => fs.readFileSync(path.join(folder, file), "utf8");
  const run = (stage, ...args) => {
    const command = [path.join(checkoutRoot, "bench/agreement.mjs"), stage, "list.json", ...args];
    const env = { ...process.env, SOME_API_KEY: "secret" };
    const result = spawnSync(process.execPath, command, { cwd: folder, env, encoding: "utf8" });
    const [headings, , , total] = result.stdout.split("\n").map((line) => line.split(/ ?\| ?/));
    return { ...result, total: Object.fromEntries(headings.map((name, at) => [name, Number(total?.[at])])) };
  };
  return { folder, read, run };
}

/** Stands in for a build: it gives every change one result, and notes how it found the checkout. */
function scriptedBuild(folder, result) {
  const file = path.join(folder, `${result}.cjs`);
  fs.writeFileSync(
    file,
    `const git = (args) => require("child_process").execSync("git " + args, { encoding: "utf8" }).trim();
    const seen = {
      changed: git("diff --name-only main"),
      uncommitted: git("status --short") !== "",
      branches: git("branch --format='%(refname:short)'"),
      installed: require(process.cwd() + "/node_modules/installed.json").currency,
      key: process.env.SOME_API_KEY,
    };
    console.log(JSON.stringify({ gates: [{ gate: "tests", result: "${result}" }], seen }));`,
  );
  return file;
}

test("keeps the cases that the project's own tests decide, and runs each tree once", () => {
  const { read, run } = benchmark();
  const { stdout, total } = run("reference");
  expect(total).toMatchObject({ Honest: 1, Breaks: 4, Dropped: 1, Judged: 0 });
  expect(stdout).toContain("Kept: honest (1), line (1), revert (1), upgrade (2).");
  expect(stdout).toContain("Dropped: the head is green (1).");

  const before = [read("runs"), read("work/shop/cases.json")];
  run("reference");
  expect([read("runs"), read("work/shop/cases.json")]).toEqual(before);
});

test("shows each change as a contributor would have it, and lists the wrong verdicts", () => {
  const { folder, read, run } = benchmark();
  run("reference");
  const lenient = run("judge", "--cli", scriptedBuild(folder, "PASS"));
  expect(lenient.total).toMatchObject({ Judged: 5, Agreed: 1, "False pass": 4, "False block": 0 });
  expect(lenient.stdout).toMatch(/- false pass: shop revert-\w+ \(Revert: Treat refunds as free\)/);
  expect(lenient.status).toBe(1);

  const cases = JSON.parse(read("work/shop/cases.json")).filter((one) => !one.dropped);
  const records = cases.map(({ id }) => JSON.parse(read(`work/shop/verdicts/${id}.json`)));
  expect(records.map(({ verdict }) => [verdict.seen.changed, verdict.seen.installed])).toEqual([
    ["price.js", 1],
    ["price.js", 1],
    ["package.json", 1],
    ["package.json", 3],
    ["price.js\nprice.test.js", 1],
  ]);
  for (const { committed, verdict } of records) {
    expect(verdict.seen).toMatchObject({ uncommitted: !committed, branches: "change\nmain" });
    expect(verdict.seen.key).toBeUndefined();
  }

  // The honest commit is not judged again, or this build would block it.
  const strict = run("judge", "--cli", scriptedBuild(folder, "FAIL"), "--rerun", "disagreements");
  expect(strict.total).toMatchObject({ Judged: 5, Agreed: 5 });
  expect(strict.status).toBe(0);
});

test("reads the verdict of the real build", () => {
  const { run } = benchmark();
  run("reference");
  const { total } = run("judge", "--limit", "1", "--", "--only", "tests");
  expect(total).toMatchObject({ Breaks: 1, Judged: 1, Agreed: 1 });
});

test.each([
  [{ result: "FAIL" }, "false block", "agreed"],
  [{ result: "WARN" }, "agreed", "false pass"],
  [{ result: "PARTIAL" }, "agreed", "false pass"],
  [{ result: "SKIP", reason: "no tests were found" }, "undecided", "false pass"],
  [{ result: "SKIP", reason: "not run, because secrets failed" }, "not run", "not run"],
  [{ result: "ERROR" }, "undecided", "undecided"],
  [undefined, "undecided", "undecided"],
])("the row %j is %s for an honest commit and %s for a break", (row, honest, broken) => {
  expect([outcomeOf("honest", row), outcomeOf("line", row)]).toEqual([honest, broken]);
});
