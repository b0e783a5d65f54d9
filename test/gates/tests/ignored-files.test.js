import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";
import { project } from "../../support/project.js";
import { testWith } from "../../support/tools.js";
import { ADD, ADDS, BROKEN_ADD, calculator, check, HARMLESS, testFile } from "./support.js";

const READS =
  'test("reads", () => assert.strictEqual(add(1, Number(require("node:fs").readFileSync(".env"))), 3));';
const LOCAL = {
  ".gitignore": ".env\nnotes\ndumps\n*.bak\n",
  ".env": "2",
  "notes/a.txt": "",
  "a.bak": "",
  "b.bak": "",
};
const needsEnv = () => project(calculator({ ...LOCAL, "test/add.test.js": testFile(READS) }));

test("a test that needs an ignored file passes, and only that file is named", async () => {
  const row = await check(needsEnv().write(HARMLESS));
  expect(row).toMatchObject({ result: "PASS", summary: "1 test, with the ignored .env", rules: [] });
});

test("a regression that only such a test can see blocks", async () => {
  const { findings } = await check(needsEnv().write({ "src/add.js": BROKEN_ADD }));
  expect(findings).toMatchObject([{ rule: "introduced", detail: expect.stringContaining("-1 !== 3") }]);
});

test("a new test may need an ignored file", async () => {
  const repo = project(calculator(LOCAL)).write({ "test/env.test.js": testFile(READS) });
  expect((await check(repo)).result).toBe("PASS");
});

test("what was needed is remembered, and an edit of it is noticed", async () => {
  const repo = needsEnv().write(HARMLESS);
  await check(repo);
  const steps = [];
  const onProgress = ({ doing }) => doing && steps.push(doing);
  await repo.write({ "src/add.js": `${ADD}exports.one = 1;\n` }).judge({ only: ["tests"], onProgress });
  expect(steps).toEqual(['running "npm run test"']);
  expect((await check(repo.write({ ".env": "30" }))).result).not.toBe("PASS");
});

test("a password that a failing test prints from an ignored file is masked", async () => {
  const password = ["k7Qz2Vw9x", "Lp4RtZb6nM"].join("");
  const prints =
    'test("prints", () => assert.ok(add(1, 2) === 3, require("node:fs").readFileSync(".env", "utf8").split("=")[1]));';
  const repo = project(
    calculator({
      ".gitignore": ".env\n",
      ".env": `DB_PASSWORD=${password}`,
      "test/add.test.js": testFile(prints),
    }),
  );
  const row = await check(repo.write({ "src/add.js": BROKEN_ADD }));
  expect(row.findings).toMatchObject([{ rule: "introduced", detail: expect.stringContaining("[masked]") }]);
  expect(JSON.stringify(row)).not.toContain(password);
});

test("new source that git ignores blocks, and the message says why the checkout passes", async () => {
  const repo = project(calculator({ ".gitignore": "lib\n" }));
  repo.write({ "src/lib/sum.js": ADD, "src/add.js": 'module.exports = require("./lib/sum.js");\n' });
  const { findings } = await check(repo);
  expect(findings).toMatchObject([
    { blocking: true, issue: expect.stringContaining("src/lib/, which git ignores") },
  ]);
});

test("ignored code that the base needs too is brought", async () => {
  const source = 'module.exports = require("./made.js");\n';
  const repo = project(calculator({ ".gitignore": "made.js\n", "src/made.js": ADD, "src/add.js": source }));
  const row = await check(repo.write({ "src/add.js": `${source}module.exports.zero = 0;\n` }));
  expect(row).toMatchObject({ result: "PASS", summary: "1 test, with the ignored src/made.js" });
});

test("ignored output of the changed source, which nothing rebuilds, is a gap", async () => {
  const built = testFile(ADDS).replace("../src/add.js", "../compiled/add.js");
  const repo = project(
    calculator({ ".gitignore": "compiled\n", "compiled/add.js": ADD, "test/add.test.js": built }),
  );
  const row = await check(repo.write({ "src/add.js": BROKEN_ADD }));
  expect(row).toMatchObject({
    result: "PARTIAL",
    reason: expect.stringContaining("never loads src/add.js, and may test compiled"),
  });
});

test("an ignored folder that is too large to try is named, with the setting that brings it", async () => {
  const repo = project(
    calculator({ ...LOCAL, "test/add.test.js": 'require("node:fs").statSync("dumps/all.sql");\n' }),
  );
  fs.truncateSync(repo.write({ ...HARMLESS, "dumps/all.sql": "" }).path("dumps/all.sql"), 2 ** 32);
  const row = await check(repo);
  expect(row).toMatchObject({
    result: "ERROR",
    reason: expect.stringMatching(/dumps\/.*too large.*workspace\.include/),
  });
});

test("what one run leaves in an ignored folder is gone by the next", async () => {
  const once = 'test("once", () => require("node:fs").mkdirSync("tmp"));';
  const repo = project(
    calculator({
      ".gitignore": "tmp\n",
      "test/once.test.js": testFile(
        once.replace('"tmp")', '"tmp") ?? require("node:fs").writeFileSync("tmp/a", "")'),
      ),
    }),
  );
  for (const name of ["one", "two"]) {
    expect((await check(repo.write({ "src/add.js": `${ADD}exports.${name} = 1;\n` }))).result).toBe("PASS");
  }
});

testWith("python3")("an installed snapshot that cannot be traced to the source is a gap", async () => {
  const repo = project({
    ".gitignore": ".venv\n",
    "pyproject.toml": '[project]\nname = "fare"\n',
    "lib/__init__.py": "cents = 1\n",
    "test_fare.py":
      "import unittest, fare\n\nclass Fare(unittest.TestCase):\n    def test_fare(self):\n        self.assertEqual(fare.cents, 1)\n",
  });
  execFileSync("python3", ["-m", "venv", "--without-pip", repo.path(".venv")]);
  const packages = `.venv/lib/${fs.readdirSync(repo.path(".venv/lib"))[0]}/site-packages`;
  repo.write({
    [`${packages}/fare/__init__.py`]: "cents = 1\n",
    [`${packages}/fare-1.dist-info/RECORD`]: "fare/__init__.py,,\n",
  });
  const row = await check(repo.write({ "lib/__init__.py": "cents = 2\n" }));
  expect(row).toMatchObject({
    result: "PARTIAL",
    reason: expect.stringContaining("the installed version of the project"),
  });
});
