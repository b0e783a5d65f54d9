import { expect, test } from "vitest";
import { findInstallCommand } from "../../src/linters/install.ts";
import { tsc } from "../../src/linters/javascript/tsc.ts";
import { ruff } from "../../src/linters/python/ruff.ts";

const DECLARES = '{ "devDependencies": { "typescript": "5" } }';

const treeOf = (files) => ({
  paths: async () => new Set(Object.keys(files)),
  readAll: async (names) => new Map(names.map((name) => [name, files[name]])),
});

test.each([
  [{ "package.json": DECLARES, "yarn.lock": "" }, "yarn install"],
  [{ "package.json": DECLARES }, "npm install"],
  [{ "app/package.json": DECLARES, "pnpm-lock.yaml": "" }, "pnpm install"],
  [{ "other/package.json": DECLARES, "pnpm-lock.yaml": "" }, "pnpm add -D typescript"],
  [{ "package.json": "{}" }, "npm install --save-dev typescript"],
])("a missing linter is installed as the project would: %j", async (files, command) => {
  expect(await findInstallCommand(tsc, { folder: "app", files: [] }, treeOf(files))).toBe(command);
});

const hooks = (repo, rev) => ({
  ".pre-commit-config.yaml": `repos:
  - repo: https://example.com/psf/black
    rev: 24.1.0
  - repo: https://example.com/${repo}
    rev: ${rev}
  - repo: https://example.com/pycqa/isort
    rev: 5.13.2
`,
});

test.each([
  ["a hook's tag", hooks("astral-sh/ruff-pre-commit", "v0.6.9"), "ruff==0.6.9"],
  ["a mirror's quoted tag", hooks("pre-commit/mirrors-ruff.git", '"v0.6.9"'), "ruff==0.6.9"],
  ["a frozen tag", hooks("astral-sh/ruff-pre-commit", "75b9881  # frozen: v0.6.9"), "ruff==0.6.9"],
  ["a bare commit", hooks("astral-sh/ruff-pre-commit", "75b9881"), "ruff"],
  ["another tool's tag", hooks("someone/ruff-extras", "v2.0.0"), "ruff"],
  ["tox's pin", { "tox.ini": "deps =\n  # ruff==0.1.0\n  pytest-ruff==0.4\n  ruff==0.5.1\n" }, "ruff==0.5.1"],
  ["a range", { "tox.ini": "deps = ruff==0.5.*\n" }, "ruff"],
])(
  "a missing Python linter is installed at the version that is pinned, given %s",
  async (_title, files, wanted) => {
    expect(await findInstallCommand(ruff, { folder: ".", files: [] }, treeOf(files))).toBe(
      `pip install ${wanted}`,
    );
  },
);
