import { expect, test } from "vitest";
import { listUnder } from "../../../src/projects/sections.ts";
import { linted } from "../../support/linters.js";
import { project } from "../../support/project.js";
import { testWith } from "../../support/tools.js";

async function expectLeftOut(repo, extension, fault) {
  const [own, ignored] = [`a.${extension}`, `gen/b.${extension}`];
  for (const text of [fault, null]) {
    const { lint, found } = await linted(repo.write({ [own]: text, [ignored]: fault }));
    expect(lint.leftOut).toEqual([{ file: ignored, reason: expect.stringContaining("ignores") }]);
    expect(found).toEqual(text ? [expect.stringContaining(own)] : []);
  }
}

testWith("ruff")("a file that ruff excludes is named as left out", () =>
  expectLeftOut(project({ "ruff.toml": 'exclude = ["gen"]' }), "py", "import os\n"),
);

test("a file that biome excludes is named as left out", () => {
  const repo = project({ "biome.json": '{ "files": { "includes": ["**", "!gen"] } }' });
  return expectLeftOut(repo.install("@biomejs/biome"), "js", "debugger;\n");
});

test("a tool that checks whatever is named is not given the files that it ignores", async () => {
  const oxlint = `#!/usr/bin/env node
const files = process.argv.slice(3);
console.log(JSON.stringify({ diagnostics: files.map((filename) => ({ filename, message: "No", severity: "error" })) }));`;
  const repo = project({
    ".oxlintrc.json": "{}",
    ".eslintignore": "# built\r\ngen/\r\n",
    "node_modules/.bin/oxlint": oxlint,
  });
  await expectLeftOut(repo, "js", "debugger;\n");
  expect((await linted(repo)).lint.result).toBe("SKIP");
});

test.each([
  'ignores = [\n  "gen", # "old"\n  "[ab]/**",\n]',
  '{ "ignores": ["gen", "[ab]/**"], "globs": ["x"] }',
  "export default {\n  ignores: [\n    'gen',\n    // 'old',\n    '[ab]/**',\n  ],\n};",
  "# ignores: [x]\nignores:\n  - gen\n  # - old\n  - '[ab]/**'\nglobs:\n  - x\n",
])("the list of ignored files is read from %j", (text) => {
  expect(listUnder("ignores", text)).toEqual(["gen", "[ab]/**"]);
});
