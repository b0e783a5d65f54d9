import { expect, test } from "vitest";
import { golangciLint } from "../../src/linters/go/golangci-lint.ts";
import { findInstallCommand } from "../../src/linters/install.ts";
import { tsc } from "../../src/linters/javascript/tsc.ts";
import { findPinnedRelease } from "../../src/linters/pins.ts";
import { mypy } from "../../src/linters/python/mypy.ts";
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
  ["a call in CI", { ".github/workflows/ci.yml": "- run: uvx ruff@0.7.0 check\n" }, "ruff==0.7.0"],
  ["a lock file", { "uv.lock": '[[package]]\nname = "ruff"\nversion = "0.8.1"\n' }, "ruff==0.8.1"],
  ["another folder's pin", { "docs/tox.ini": "deps = ruff==0.5.1\n" }, "ruff"],
  ["a range", { "tox.ini": "deps = ruff==0.5.*\n" }, "ruff"],
])(
  "a missing Python linter is installed at the version that is pinned, given %s",
  async (_title, files, wanted) => {
    expect(await findInstallCommand(ruff, { folder: ".", files: [] }, treeOf(files))).toBe(
      `pip install ${wanted}`,
    );
  },
);

test("a pin brings the linter's own add-ons from the registry, and nothing else", async () => {
  const extras = "[types-pytz, lxml-stubs==0.5, requests, --pre, types-x @ https://example.com/x.whl]";
  const config = `repos:
  - { repo: https://example.com/mirrors-mypy, rev: 1.10, hooks: [{ id: mypy, additional_dependencies: ${extras} }] }`;
  const tree = treeOf({ ".pre-commit-config.yaml": config });
  expect(await findPinnedRelease(mypy, { folder: "app" }, tree)).toEqual({
    ...{ registry: "pypi", name: "mypy", version: "1.10", file: ".pre-commit-config.yaml" },
    addOns: ["types-pytz", "lxml-stubs==0.5"],
  });
});

test.each([
  ["v2.1", "go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.1"],
  ["v1.64.8", "go install github.com/golangci/golangci-lint/cmd/golangci-lint@v1.64.8"],
  ["latest\n  - uses: other/tool@v1\n    with:\n      version: v9.9", golangciLint.install],
])("golangci-lint's action, given the version %j, leads to %j", async (version, command) => {
  const steps = `steps:\n  - uses: golangci/golangci-lint-action@v8\n    with:\n      version: ${version}\n`;
  const tree = treeOf({ ".github/workflows/lint.yml": steps });
  expect(await findInstallCommand(golangciLint, { folder: "." }, tree)).toBe(command);
});
