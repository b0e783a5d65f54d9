import { expect, test } from "vitest";
import { installCommand } from "../../../src/tools/linters/install.ts";
import { tsc } from "../../../src/tools/linters/javascript/tsc.ts";

const DECLARES = '{ "devDependencies": { "typescript": "5" } }';

test.each([
  [{ "package.json": DECLARES, "yarn.lock": "" }, "yarn install"],
  [{ "package.json": DECLARES }, "npm install"],
  [{ "app/package.json": DECLARES, "pnpm-lock.yaml": "" }, "pnpm install"],
  [{ "other/package.json": DECLARES, "pnpm-lock.yaml": "" }, "pnpm add -D typescript"],
  [{ "package.json": "{}" }, "npm install --save-dev typescript"],
])("a missing linter is installed as the project would: %j", async (files, command) => {
  const tree = {
    paths: async () => new Set(Object.keys(files)),
    readAll: async (names) => new Map(names.map((name) => [name, files[name]])),
  };
  expect(await installCommand(tsc, { folder: "app", files: [] }, tree)).toBe(command);
});
