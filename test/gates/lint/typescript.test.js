import fs from "node:fs";
import { expect, test } from "vitest";
import { linted } from "../../support/linters.js";
import { project } from "../../support/project.js";

const tsconfig = (options = {}, rest = {}) =>
  `// A comment.\n${JSON.stringify({ compilerOptions: { strict: true, lib: ["es5"], types: [], ...options }, ...rest })}`;
const price = (type) => `export const price = (amount: ${type}) => amount;\n`;
const caller = (from) => `import { price } from "${from}";\nprice(1);\nexport const old: string = 1;\n`;
const typescript = (files) => project(files).install("typescript");
const app = { "tsconfig.json": tsconfig(), "price.ts": price("number"), "cart.ts": caller("./price") };

test("a caller broken by a new signature is reported, and its old error is not", async () => {
  const verdict = await linted(typescript(app).write({ "price.ts": price("string") }));
  expect(verdict.found).toEqual(["cart.ts:2 tsc/TS2345"]);
});

test("an import of a deleted file is reported", async () => {
  expect((await linted(typescript(app).write({ "price.ts": null }))).found).toEqual(["cart.ts:1 tsc/TS2307"]);
});

test("files that Proofmark is told to ignore are not reported", async () => {
  const repo = typescript({ ...app, "proofmark.yaml": "ignore: [cart.ts]\n" });
  const { lint, found } = await linted(repo.write({ "price.ts": price("string") }));
  expect([lint.result, found]).toEqual(["PASS", []]);
  expect(lint.leftOut).toMatchObject([{ file: "cart.ts" }]);
});

test("an old error that shifted in a file outside the chosen paths stays old", async () => {
  const repo = typescript(app).write({ "price.ts": price("unknown"), "cart.ts": `\n${app["cart.ts"]}` });
  const { lint, found } = await linted(repo, { paths: ["price.ts"] });
  expect([lint.result, found]).toEqual(["PASS", []]);
});

test("a change to an extended tsconfig alone is checked", async () => {
  const repo = typescript({
    "base.json": tsconfig({ strict: false }),
    "web/tsconfig.json": '{ "extends": "../base.json", }',
    "web/a.ts": "export const same = (value) => value;\n",
  });
  expect((await linted(repo.write({ "base.json": tsconfig() }))).found).toEqual(["web/a.ts:1 tsc/TS7006"]);
});

test("turning strictness off does not excuse the change's own code", async () => {
  const repo = typescript(app).write({
    "tsconfig.json": tsconfig({ strict: false }),
    "a.ts": "export const same = (value) => value;\n",
  });
  expect((await linted(repo)).found).toEqual(["a.ts:1 tsc/TS7006"]);
});

test("a solution's unbuilt references are checked from source, and nothing is written", async () => {
  const composite = { composite: true, outDir: "dist" };
  const repo = typescript({
    "tsconfig.json": JSON.stringify({
      files: [],
      references: [{ path: "core" }, { path: "web/tsconfig.app.json" }],
    }),
    "core/tsconfig.json": tsconfig({ ...composite, tsBuildInfoFile: "../node_modules/.tmp/core" }),
    "core/price.ts": price("number"),
    "web/tsconfig.app.json": tsconfig(composite, { references: [{ path: "../core" }] }),
    "web/cart.ts": caller("../core/price"),
  });
  const verdict = await linted(repo.write({ "core/price.ts": price("string") }));
  expect([verdict.lint.result, verdict.found]).toEqual(["FAIL", ["web/cart.ts:2 tsc/TS2345"]]);
  expect(fs.existsSync(repo.path("node_modules/.tmp"))).toBe(false);
});

test("a package that depends on the changed one is checked, with its own settings", async () => {
  const repo = typescript({
    "package.json": '{ "workspaces": ["packages/*"] }',
    "packages/core/package.json": '{ "name": "core", "types": "index.ts" }',
    "packages/core/tsconfig.json": tsconfig(),
    "packages/core/index.ts": price("number"),
    "packages/web/package.json": '{ "name": "web", "dependencies": { "core": "*" } }',
    "packages/web/tsconfig.json": tsconfig(),
    "packages/web/cart.ts": caller("core"),
    "packages/unrelated/tsconfig.json": '{ "compilerOptions": { "types": ["absent"] } }',
    "packages/unrelated/a.ts": "export {};\n",
  }).link("node_modules/core", "../packages/core");
  const verdict = await linted(repo.write({ "packages/core/index.ts": price("string") }));
  expect(verdict.found).toEqual(["packages/web/cart.ts:2 tsc/TS2345"]);
  expect(JSON.stringify(verdict.lint)).not.toContain("unrelated");
});

test.each([
  ["an old error stops the compiler early", { "tsconfig.json": tsconfig({ types: ["absent"] }) }],
  ["a dependency is not installed", { "old.ts": 'import { a } from "absent";\n' }],
])("the check is partial, not clean or failed, when %s", async (_, files) => {
  const repo = typescript({ ...app, ...files }).write({ "new.ts": 'export { b } from "absent";\n' });
  const verdict = await linted(repo);
  expect([verdict.lint.result, verdict.found]).toEqual(["PARTIAL", []]);
});

test("a tsconfig that only editors read does not block, and one that a script runs does", async () => {
  const untyped = (count) =>
    Array.from({ length: count }, (_, n) => `export const f${n} = (a) => a;\n`).join("");
  const repo = typescript({
    "package.json": "{}",
    "tsconfig.json": tsconfig({ checkJs: true }),
    "a.js": untyped(20),
  });
  const judgeWith = async (manifest, edits) => {
    repo.write({ "package.json": JSON.stringify(manifest), "b.js": null }).commit();
    const { lint, found } = await linted(repo.write({ "b.js": untyped(1), ...edits }));
    return [lint.result, found, lint.leftOut?.map(({ file }) => file) ?? []];
  };
  const devDependencies = { typescript: "*" };
  expect(await judgeWith({})).toEqual(["SKIP", [], ["tsconfig.json"]]);
  expect(await judgeWith({ devDependencies })).toEqual(["PASS", [], ["tsconfig.json"]]);
  const withoutScript = { "package.json": JSON.stringify({ devDependencies }) };
  expect(await judgeWith({ devDependencies, scripts: { types: "tsc" } }, withoutScript)).toEqual([
    "FAIL",
    ["b.js:1 tsc/TS7006"],
    [],
  ]);
});
