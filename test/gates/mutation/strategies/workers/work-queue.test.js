import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { applyMutant } from "../../../../../src/core/mutation/mutant.ts";
import {
  jestStrategy,
  vitestStrategy,
} from "../../../../../src/gates/mutation/strategies/workers/work-queue.ts";
import { project } from "../../../../support/project.js";
import { testWith } from "../../../../support/tools.js";
import { lease } from "../../../../workspace/lease.js";
import { batchOf } from "./batch.js";

const SHOP = `const LIMIT = 5 + 5;
let memo;
const rate = () => (memo ??= 2 * 3);
const tax = () => (globalThis.tax ??= 7 - 1);
const label = (n) => "item " + n;
const fits = (n) => (n < 0 ? n % 2 : n <= LIMIT);
function count(n) {
  while (n > 0) n = n - 1;
  return n;
}
function log(ready) {
  if (ready === false) Promise.reject(new Error("lost"));
}
`;
const NAMES = "{ rate, tax, label, fits, count, log }";

const TESTS = {
  a: `test("warms the caches", () => { shop.rate(); shop.tax(); });
test("counts", () => expect(shop.count(2)).toBe(0));
test("labels", () => expect(shop.label(1)).toMatchInlineSnapshot(\`"item 1"\`));`,
  b: `let fits;
beforeAll(() => { fits = shop.fits(3); });
test("fits", () => expect(fits).toBe(true));
test.concurrent("has rates", async () => expect([shop.rate(), shop.tax()]).toEqual([6, 6]));
test("logs", () => shop.log(true));`,
};

const CASES = [
  ["5 + 5", "5 - 5", "failure"],
  ["2 * 3", "2 + 3", "failure"],
  ["7 - 1", "7 + 1", "failure"],
  ['"item " + n', '""', "failure"],
  ["n < 0", "n <= 0", "survived"],
  ["n % 2", "n", "uncovered"],
  ["n - 1", "n + 1", "hang"],
];

function shopWith(head, foot) {
  const tests = Object.entries(TESTS).map(([name, body]) => [`${name}.test.js`, `${head}\n${body}\n`]);
  return { "package.json": "{}", "shop.js": `${SHOP}${foot}\n`, ...Object.fromEntries(tests) };
}

const IMPORT = 'import * as shop from "./shop.js";';
const MODULES = shopWith(IMPORT, `export ${NAMES};`);
const COMMONJS = shopWith('const shop = require("./shop.js");', `module.exports = ${NAMES};`);

/** Tries each `[original, replacement]` edit of shop.js, and gives what became of them. */
function attempt(strategy, script, files, cases, then = () => {}) {
  const text = files["shop.js"];
  const mutants = cases.map(([original, replacement], index) => {
    const start = text.indexOf(original);
    return {
      id: index + 1,
      file: "shop.js",
      site: "expression",
      start,
      end: start + original.length,
      replacement,
    };
  });
  const made = project(files);
  // Set RUNNER_MODULES to a node_modules folder to try another version of a runner.
  if (process.env.RUNNER_MODULES)
    made.installFrom(process.env.RUNNER_MODULES).write({ ".git/info/exclude": "node_modules" });
  else if (strategy === vitestStrategy) made.install("vitest");
  return lease(made, async (workspace) => {
    const progress = vi.fn();
    const { results, fallbackReasons } = await strategy.run(
      await batchOf({
        progress,
        workspace,
        suite: { dir: ".", script, scripts: { lint: "eslint .", unit: "vitest --globals" }, env: {} },
        lines: mutants.map((mutant) => [mutant]),
        texts: new Map([["shop.js", text]]),
      }),
    );
    if (results.size === mutants.length) expect(progress.mock.lastCall[0]).toContain(`(${results.size} of `);
    await then(workspace, mutants);
    return {
      results: mutants.map(({ id }) => results.get(id)?.how ?? results.get(id)?.kind),
      fallbackReasons,
    };
  });
}

const expected = (cases) => ({ results: cases.map(([, , result]) => result), fallbackReasons: [] });

test("agrees with editing the file and running vitest", async () => {
  const cases = [...CASES, ["ready === false", "true", "failure"]];
  const result = await attempt(
    vitestStrategy,
    "npm run lint && npm run unit",
    MODULES,
    cases,
    async (workspace, mutants) => {
      for (const [index, mutant] of mutants.entries()) {
        const result = cases[index][2];
        if (result === "hang") continue;
        fs.writeFileSync(path.join(workspace.root, "shop.js"), applyMutant(MODULES["shop.js"], mutant));
        const { code } = await workspace.run("vitest run --globals --pool=threads", { timeoutMs: 60_000 });
        expect(code, mutant.replacement).toBe(result === "failure" ? 1 : 0);
      }
    },
  );
  expect(result).toEqual(expected(cases));
});

test("gives each run a new worker in a pool that cannot share one", async () => {
  const cases = [CASES[2], CASES[4]];
  expect(await attempt(vitestStrategy, "vitest --globals --pool=vmThreads", MODULES, cases)).toEqual(
    expected(cases),
  );
});

test("keeps one file's mocks from the next, and starts afresh for a file that cannot run twice", async () => {
  const files = {
    ...MODULES,
    "a.test.js": `${IMPORT}\nvi.mock("./shop.js");\ntest("mocks", () => expect(shop.rate()).toBe(undefined));`,
    "b.test.js": `${IMPORT}\ntest("once", () => { expect(process.ran).toBe(undefined); process.ran = expect(shop.rate()).toBe(6) ?? 1; shop.fits(1); });`,
  };
  const cases = [CASES[1], CASES[4]];
  expect(await attempt(vitestStrategy, "vitest --globals --pool=threads", files, cases)).toEqual(
    expected(cases),
  );
});

test("mends the built-ins that a mutant writes to", async () => {
  const check = 'test("marks", () => { shop.mark(); expect({}.marked).toBe(undefined); });';
  const files = {
    "package.json": "{}",
    "shop.js": "export const mark = () => { ([]).marked = 1 + 1; };\n",
    "a.test.js": `${IMPORT}\n${check}`,
  };
  const cases = [
    ["[]", "Object.prototype", "failure"],
    ["1 + 1", "0", "survived"],
  ];
  expect(await attempt(vitestStrategy, "vitest --globals", files, cases)).toEqual(expected(cases));
});

test("runs a file in each of its projects", async () => {
  const projects = ["one", "two"].map((name) => ({ test: { name, globals: true, env: { SHOP: name } } }));
  const files = {
    "package.json": "{}",
    "shop.js": MODULES["shop.js"],
    "vitest.config.mjs": `export default ${JSON.stringify({ test: { projects } })};`,
    "a.test.js": `${IMPORT}\ntest("rate", () => { if (process.env.SHOP === "two") expect(shop.rate()).toBe(6); });`,
  };
  const cases = [CASES[1], CASES[5]];
  expect(await attempt(vitestStrategy, "vitest", files, cases)).toEqual(expected(cases));
});

test("calls nothing alive while a test file fails unmutated", async () => {
  const files = { ...MODULES, "c.test.js": 'test("red", () => expect(1).toBe(2));' };
  expect(await attempt(vitestStrategy, "vitest --globals", files, [CASES[1], CASES[4]])).toEqual({
    results: ["failure", undefined],
    fallbackReasons: ["c.test.js failed with no mutant on"],
  });
});

test("leaves undecided what a child process runs", async () => {
  const child = `test("asks", () => require("child_process").execFileSync("node", ["-e", "require('./shop.js').fits(-1)"]));`;
  const { results, fallbackReasons } = await attempt(
    vitestStrategy,
    "vitest --globals",
    { ...COMMONJS, "c.test.js": child },
    [CASES[0], CASES[5]],
  );
  expect(results).toEqual(["failure", undefined]);
  expect(fallbackReasons).toEqual(["shop.js also ran out of sight, or not in every run"]);
});

testWith("jest")("gives the same results under jest", async () => {
  expect(await attempt(jestStrategy, "jest --maxWorkers=2", COMMONJS, CASES)).toEqual(expected(CASES));
});

// Without a shorter timeout, the worker would be taken for stuck, and the mutant left undecided.
const WAITING = {
  "package.json": "{}",
  "shop.js": "module.exports = () => new Promise((resolve) => resolve(1));\n",
  "a.test.js": 'test("settles", async () => expect(await require("./shop.js")()).toBe(1));',
};
const NEVER_SETTLES = [["resolve(1)", "0", "failure"]];

test("does not wait out Vitest's timeout for a promise that never settles", async () => {
  expect(
    await attempt(vitestStrategy, "vitest --globals --testTimeout=600000", WAITING, NEVER_SETTLES),
  ).toEqual(expected(NEVER_SETTLES));
});

testWith("jest")("does not wait out Jest's timeout for a promise that never settles", async () => {
  expect(await attempt(jestStrategy, "jest --testTimeout=600000", WAITING, NEVER_SETTLES)).toEqual(
    expected(NEVER_SETTLES),
  );
});
