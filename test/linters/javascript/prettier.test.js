import { expect, test } from "vitest";
import { prettier } from "../../../src/linters/javascript/prettier.ts";
import { testLinter } from "../../support/linters.js";

const manifest = (format) => JSON.stringify({ scripts: { format } });

testLinter(prettier, {
  onDemand: true,
  setup: {
    "package.json": manifest('prettier --check --no-semi "**/*.js"'),
    ".prettierignore": "ignored.js\n",
  },
  clean: { "app.js": "export const total = 1\n" },
  faulty: { "app.js": "export const total=1\n", "ignored.js": "a=1\n", "data.json": "[1,2]" },
  finds: ["app.js:0 warning format"],
});

test.each([
  ["prettier --check .", ["./README.md", "./src/a.ts", "./src/b.json"]],
  ['eslint && npx prettier -l "**/*.{ts,md}"', ["./README.md", "./src/a.ts"]],
  ['prettier -c --config README.md ./src/ "!**/*.json"', ["./src/a.ts"]],
  ["prettier --write .", []],
  ["prettier --list-different --write .", []],
])("prettier gets the files that a script checks: %s", async (script, files) => {
  const touched = ["README.md", "src/a.ts", "src/b.json"];
  const tree = {
    paths: async () => new Set(["package.json", ...touched]),
    readAll: async () => new Map([["package.json", manifest(script)]]),
  };
  const jobs = await prettier.plan([...touched, "src/deleted.ts"], tree);
  expect(jobs.flatMap((job) => job.files)).toEqual(files);
});
