import fs from "node:fs";
import { expect, test } from "vitest";
import { linted } from "../../support/linters.js";
import { project } from "../../support/project.js";
import { lease } from "../../workspace/lease.js";
import { ADD, BROKEN_ADD, check, manifest } from "./support.js";

const SOURCE = "packages/core/src/index.js";
const COPIES = "mkdir -p dist && cp src/index.js dist/index.js";
const INCLUDES_DIST = "workspace: { include: [dist] }";

/** Only the tests of `app` try `core`, which they load from a folder that git ignores. */
function monorepo({ build = COPIES, from = "@shop/core", files = {} } = {}) {
  return project({
    ".gitignore": "node_modules\ndist\n",
    "package.json": JSON.stringify({ workspaces: ["packages/*"] }),
    "packages/core/package.json": JSON.stringify({
      name: "@shop/core",
      main: "dist/index.js",
      scripts: { build },
    }),
    [SOURCE]: ADD,
    "packages/app/package.json": manifest("node --test app.test.js", { dependencies: { "@shop/core": "*" } }),
    "packages/app/app.test.js": `const { add } = require("${from}");
require("node:test").test("adds", () => require("node:assert").strictEqual(add(1, 2), 3));
`,
    ...files,
  }).link("node_modules/@shop/core", "../../packages/core");
}

test("a package that a dependant's tests load is built for each side of the change", async () => {
  const repo = monorepo().write({ [SOURCE]: BROKEN_ADD });
  const row = await check(repo);
  expect(row.rules).toEqual(["introduced"]);
  expect(row.findings[0].issue).toContain('"adds" fails; it passes without this change');
  expect(fs.existsSync(repo.path("packages/core/dist"))).toBe(false);
});

test("an old build that workspace.include brings does not stand in for the change", async () => {
  const files = { "proofmark.yaml": "version: 1\nworkspace: { include: [packages/core/dist] }\n" };
  const repo = monorepo({ files }).write({ "packages/core/dist/index.js": ADD, [SOURCE]: BROKEN_ADD });
  expect((await check(repo)).rules).toEqual(["introduced"]);
});

test("the root's script builds a package that has none, and a change that breaks it blocks", async () => {
  const build = `cd packages/core && node --check src/index.js && ${COPIES}`;
  const repo = monorepo({ build: "", files: { "package.json": JSON.stringify({ scripts: { build } }) } });
  const row = await check(repo.write({ [SOURCE]: "exports.add = (;\n" }));
  expect(row.rules).toEqual(["introduced"]);
  expect(row.findings[0].detail).toContain("SyntaxError");
});

test("tests that read the sources cause no build", async () => {
  const repo = monorepo({ build: "exit 1", from: "../core/src/index.js" });
  const row = await check(repo.write({ [SOURCE]: BROKEN_ADD }));
  expect(row.findings.map(({ issue }) => issue)).toEqual([expect.stringContaining('"adds" fails')]);
});

test("development stubs lead to the copy's sources, and are not built over", async () => {
  const repo = monorepo({ build: "exit 1" });
  repo.link("packages/core/dist/index.js", repo.path(SOURCE));
  const row = await check(repo.write({ [SOURCE]: BROKEN_ADD }));
  expect(row.findings[0].issue).toContain('"adds" fails; it passes without this change');
});

test("each mutant is built, so a dependant's test can kill it", async () => {
  const repo = monorepo().write({ [SOURCE]: "exports.add = (a, b) => b + a;\n" });
  const verdict = await repo.judge({ only: ["tests", "mutation"] });
  expect(verdict.of("mutation")).toEqual([]);
  expect(verdict.row("mutation")).toMatchObject({ result: "PASS" });
});

test("a dependant's types are checked against the built package, and no build outlives the gate", async () => {
  const declarations = "packages/core/src/index.d.ts";
  const files = {
    [declarations]: "export function add(a: number, b: number): number;\n",
    "packages/app/tsconfig.json":
      '{ "compilerOptions": { "module": "node16", "types": [], "lib": ["es5"] } }',
    "packages/app/sum.ts": 'import { add } from "@shop/core";\nexport const sum: number = add(1, 2);\n',
  };
  const repo = monorepo({ build: "rm -rf dist && cp -r src dist", files }).install("typescript");
  repo.write({ [declarations]: files[declarations].replace("): number", "): string") });
  expect((await linted(repo)).found).toEqual(["packages/app/sum.ts:2 tsc/TS2322"]);
  await lease(repo, async ({ root }) => expect(fs.existsSync(`${root}/packages/core/dist`)).toBe(false));
});

/** A package that nothing depends on, with a build from before the change on the user's disk. */
function builtOnce({ fields = { scripts: { build: COPIES } }, settings = INCLUDES_DIST } = {}) {
  return project({
    ".gitignore": "dist\n",
    "proofmark.yaml": `version: 1\n${settings}\n`,
    "package.json": manifest("node --test own.test.js", fields),
    "src/index.js": ADD,
    "own.test.js": `const { add } = require("./dist/index.js");
require("node:test").test("adds", () => require("node:assert").strictEqual(add(1, 2), 3));
`,
  }).write({ "dist/index.js": ADD });
}

test("a package's own tests do not load the old build that workspace.include brings", async () => {
  const repo = builtOnce().write({ "src/index.js": BROKEN_ADD });
  expect((await check(repo)).rules).toEqual(["introduced"]);
  expect(fs.readFileSync(repo.path("dist/index.js"), "utf8")).toBe(ADD);
});

test("an included build that no script can make again is a gap, for a change to its source", async () => {
  const repo = builtOnce({ fields: {} });
  const row = await check(repo.write({ "src/index.js": BROKEN_ADD }));
  expect(row.result).toBe("PARTIAL");
  expect(row.reason).toMatch(/dist came from your checkout as it was last built.*"build" script/);
  const tests = `${fs.readFileSync(repo.path("own.test.js"), "utf8")}require("node:test").test("more", () => {});\n`;
  expect((await check(repo.write({ "src/index.js": ADD, "own.test.js": tests }))).result).toBe("PASS");
});

test.each([
  ["an old build is included", INCLUDES_DIST],
  ["there is no build", ""],
])("the smoke command tries a build of the change when %s", async (_, include) => {
  const repo = builtOnce({ settings: `${include}\nsmoke: { command: node own.test.js }` });
  const smoke = async (source) =>
    (await repo.write({ "src/index.js": source }).judge({ only: ["smoke"] })).row("smoke").result;
  expect(await smoke(`${ADD}exports.zero = 0;\n`)).toBe("PASS");
  expect(await smoke(BROKEN_ADD)).toBe("FAIL");
});

test("what a smoke command builds for itself does not outlive the gate", async () => {
  const repo = builtOnce({ settings: `smoke: { command: "${COPIES}" }` });
  await repo.write({ "src/index.js": BROKEN_ADD }).judge({ only: ["smoke"] });
  await lease(repo, async ({ root }) => expect(fs.existsSync(`${root}/dist`)).toBe(false));
});
