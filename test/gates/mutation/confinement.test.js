import fs from "node:fs";
import { expect, test } from "vitest";
import { Project, project, tempDir } from "../../support/project.js";
import { testWith } from "../../support/tools.js";

/** A test that imports `fs` is taken to reach every file. */
const HEAD =
  'const assert = require("assert"), fs = process.getBuiltinModule("fs"), test = require("node:test");\n';
const nodeProject = (files, fast = true) =>
  project({
    "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
    "proofmark.yaml": `mutation: { fast: ${fast} }`,
    ...files,
  });

async function mutate(made) {
  const verdict = await made.judge({ only: ["mutation"] });
  return { ...verdict.row("mutation"), alive: verdict.of("mutation").map(({ file }) => file) };
}

test.each([true, false])("a mutant deletes nothing outside its copy (fast: %s)", async (fast) => {
  const outside = new Project(tempDir()).write({ "keep.txt": "precious" });
  const drop = `exports.drop = () => require("fs").unlinkSync(${JSON.stringify(outside.path("keep.txt"))});\n`;
  const made = nodeProject({ "drop.js": drop }, fast).write({
    "clean.js": 'exports.clean = (isOld) => {\n  if (isOld) require("./drop.js").drop();\n};\n',
    "clean.test.js": `${HEAD}test("keeps", () => require("./clean.js").clean(false));`,
  });
  expect((await mutate(made)).mutants.total).toBeGreaterThan(0);
  expect(fs.readdirSync(outside.root)).toEqual(["keep.txt"]);
});

test.each([
  ["fails", (write) => write],
  ["skips itself", (write) => `try { ${write} } catch { return t.skip(); }`],
])(
  "a test that %s when confined neither kills nor leaves survivors, and the others still count",
  async (_, use) => {
    const write = `fs.writeFileSync(${JSON.stringify(`${tempDir()}/note`)}, "");`;
    const source = "module.exports = (total) => total >= 50;\n";
    const made = nodeProject({
      "a.test.js": `${HEAD}test("writes", (t) => { ${use(write)} assert.deepEqual([49, 50].map(require("./a.js")), [false, true]); });`,
      "b.test.js": `${HEAD}test("is weak", () => assert.deepEqual([1, 99].map(require("./b.js")), [false, true]));`,
    }).write({ "a.js": source, "b.js": source });
    expect(await mutate(made)).toMatchObject({
      alive: ["b.js"],
      gaps: [expect.stringMatching(/left out.*write outside.*\(writes\)/)],
    });
  },
);

testWith("cargo")("code that no run compiles is a gap, and the rest of its file is judged", async () => {
  const manifest = '[package]\nname = "fare"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n';
  const lib = (sum) =>
    `pub fn day(km: u32) -> u32 {\n    ${sum}\n}\n#[cfg(windows)]\npub fn night(km: u32) -> u32 {\n    ${sum}\n}\n#[test]\nfn it() {\n    day(9);\n}\n`;
  const made = project({ "Cargo.toml": manifest, "src/lib.rs": lib("km") }).write({
    "src/lib.rs": lib("km + 2"),
  });
  expect(await mutate(made)).toMatchObject({
    alive: ["src/lib.rs"],
    gaps: [expect.stringContaining("No test run compiles src/lib.rs:6")],
  });
});
