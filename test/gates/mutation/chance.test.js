import { expect, test } from "vitest";
import { project } from "../../support/project.js";
import { testWith } from "../../support/tools.js";

const manifest = (test) => JSON.stringify({ scripts: { test } });
const mutants = async (repo) => (await repo.judge({ only: ["mutation"] })).row("mutation").mutants;

/** The first run that sees a mutant fails, as if by chance, and no other does. */
const moody = (mark, head = "") => `${head}const fs = require("node:fs");
test("moody", async () => {
  const { fee } = await import("./fee.mjs");
  if (fee(2) !== 3 && !fs.existsSync("${mark}")) throw fs.mkdirSync("${mark}");
});
`;
const FEE = { "fee.mjs": "export const fee = (kg) => kg + 1;\n" };
const NODE_TEST = 'const { test } = require("node:test");\n';

// biome-ignore format: a table
const PATHS = {
  "the general path": (mark) => [{ "proofmark.yaml": "mutation: { fast: false }", "package.json": manifest("node --test fee.test.js"), "fee.test.js": moody(mark, NODE_TEST) }, FEE],
  "node:test": (mark) => [{ "package.json": manifest("node --test fee.test.js"), "fee.test.js": moody(mark, NODE_TEST) }, FEE],
  vitest: (mark) => [{ "package.json": manifest("vitest --globals"), "fee.test.js": moody(mark) }, FEE],
  pytest: (mark) => [
    { "pytest.ini": "[pytest]\n", "test_fee.py": `import os\nfrom fee import fee\ndef test_moody():\n    if fee(2) != 3 and not os.path.exists("${mark}"):\n        assert os.mkdir("${mark}")\n` },
    { "fee.py": "def fee(kg):\n    return kg + 1\n" },
  ],
};

for (const [name, make] of Object.entries(PATHS)) {
  testWith(...(name === "pytest" ? [name] : []))(
    `a failure that does not happen again is no kill, on ${name}`,
    async () => {
      const [base, change] = make("failed");
      const repo = project(base).write(change);
      if (name === "vitest") repo.install("vitest");
      expect(await mutants(repo)).toMatchObject({ killed: 0, survived: 1 });
    },
  );
}

/** Its first two failures look like a kill. The third, with another mutant, does not come again. */
const streaky = (head) => `${head}const fs = require("node:fs");
const meetsBadLuck = (name, times) => {
  fs.appendFileSync(name, ".");
  return fs.statSync(name).size <= times;
};
test("streaky", async () => {
  const { fee } = await import("./fee.mjs");
  if (fee(2) === -1 && meetsBadLuck("first", 2)) throw new Error("chance");
  if (fee(2) === 6 && meetsBadLuck("second", 1)) throw new Error("chance");
});
`;

test.each([
  ["the general path", "node --test fee.test.js", false],
  ["node:test", "node --test fee.test.js", true],
  ["vitest", "vitest --globals", true],
])("a kill is tried again once its test proves flaky, on %s", async (name, script, fast) => {
  const repo = project({
    "proofmark.yaml": JSON.stringify({ mutation: { fast }, gates: { behaviour: "off" } }),
    "package.json": manifest(script),
    "fee.test.js": streaky(name === "vitest" ? "" : NODE_TEST),
  }).write({ "fee.mjs": "export const fee = (kg) => kg * 2 + 5;\n" });
  if (name === "vitest") repo.install("vitest");
  expect(await mutants(repo)).toMatchObject({ killed: 0, survived: 1 });
});

test("what a package remembers from the unbroken code does not make a survivor", async () => {
  const repo = project({
    ".gitignore": "node_modules\n",
    "node_modules/shelf/index.js": "module.exports = new Set();\n",
    "package.json": manifest("vitest --globals"),
    "stock.mjs": 'import shelf from "shelf";\nexport { shelf };\n',
    "stock.test.js":
      'import { shelf } from "./stock.mjs";\ntest("has tea", () => expect(shelf.has(7)).toBe(true));\n',
  }).install("vitest");
  repo.write({ "stock.mjs": `${repo.read("stock.mjs")}function fill() {\n  shelf.add(7);\n}\nfill();\n` });
  const { total, killed } = await mutants(repo);
  expect([killed > 0, killed]).toEqual([true, total]);
});
