import { exec } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { afterEach, expect, vi } from "vitest";
import { project, tempDir } from "../../support/project.js";
import { startRegistry } from "../../support/registry.js";
import { testWith } from "../../support/tools.js";
import { check, manifest } from "./support.js";

afterEach(() => vi.unstubAllEnvs());
const shell = (repo, command) => promisify(exec)(command, { cwd: repo.root });

/** Points every package manager at the registry, and at a cache of its own. */
function use({ url }) {
  const cache = tempDir();
  const variables = {
    ...{ npm_config_registry: url, pnpm_config_registry: url, YARN_REGISTRY: url },
    ...{ npm_config_cache: cache, YARN_CACHE_FOLDER: cache, XDG_DATA_HOME: cache, npm_config_audit: "false" },
    ...{ npm_config_update_notifier: "false", PIP_DISABLE_PIP_VERSION_CHECK: "1" },
    ...{
      PIP_INDEX_URL: url,
      UV_DEFAULT_INDEX: url,
      PIP_CONFIG_FILE: "/dev/null",
      POETRY_VIRTUALENVS_IN_PROJECT: "true",
    },
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
}

const needing = (dependencies, more) => ({
  "package.json": manifest("node --test", { name: "shop", dependencies, ...more }),
});

async function shop(registry, install = "npm install", files = {}) {
  use(registry);
  const repo = project({
    ".gitignore": "node_modules\n",
    ...needing({ rate: "1.0.0" }),
    "tax.js": 'exports.tax = (net) => (net * require("rate").percent) / 100;\n',
    "tax.test.js": `const test = require("node:test");
test("tax", () => require("node:assert").equal(require("./tax.js").tax(50), 10));\n`,
    ...files,
  });
  await shell(repo, install);
  return repo.commit();
}

const UPGRADE = needing({ rate: "2.0.0" });
const BLOCKED = { result: "FAIL", rules: ["introduced"] };

for (const install of ["npm install", "npm install --no-package-lock", "pnpm install", "yarn install"]) {
  testWith(install.split(" ")[0])(
    `an upgrade by "${install}" that breaks a test is the change's fault`,
    async () => {
      await using registry = await startRegistry("npm");
      const repo = await shop(registry, install);
      await shell(repo.write(UPGRADE), install);
      expect(await check(repo)).toMatchObject(BLOCKED);
    },
  );
}

testWith("npm")(
  "an upgrade that was only written down is tested, and the user's installation stays",
  async () => {
    await using registry = await startRegistry("npm");
    const repo = await shop(registry);
    await shell(repo.write(UPGRADE), "npm install --package-lock-only");
    expect(await check(repo)).toMatchObject(BLOCKED);
    expect(repo.read("node_modules/rate/index.js")).toContain("= 20;");
  },
);

testWith("npm")("an installation that is behind the lock file, or absent, is replaced once", async () => {
  await using registry = await startRegistry("npm");
  const repo = await shop(registry);
  await shell(repo, "npm install --no-save rate@2");
  const installsFor = async (name) => {
    const steps = [];
    const onProgress = ({ doing = "" }) => doing.startsWith("installing") && steps.push(doing);
    const verdict = await repo.write({ [name]: "exports.a = 1;\n" }).judge({ only: ["tests"], onProgress });
    return [verdict.row("tests").result, ...steps];
  };
  expect(await installsFor("a.js")).toEqual(["PASS", 'installing with "npm ci"']);
  fs.rmSync(repo.path("node_modules"), { recursive: true });
  expect(await installsFor("b.js")).toEqual(["PASS"]);
});

testWith("npm")("a dependency that is dropped but still installed and used blocks", async () => {
  await using registry = await startRegistry("npm");
  const repo = await shop(registry, "npm install --no-package-lock");
  expect(await check(repo.write(needing({})))).toMatchObject(BLOCKED);
});

testWith("npm")(
  "a new version number, or an edit that the user has installed exactly, needs no install",
  async () => {
    await using registry = await startRegistry("npm");
    const repo = await shop(registry);
    await shell(repo.write(needing({ rate: "^1.0.0" }, { version: "2.0.0" })), "npm install");
    const steps = [];
    const verdict = await repo.judge({
      only: ["tests"],
      onProgress: ({ doing }) => doing && steps.push(doing),
    });
    expect([verdict.row("tests").result, ...steps]).toEqual(["PASS", 'running "npm run test"']);
  },
);

testWith("npm")(
  "a package that does not exist, or a lock file left behind, blocks with its own remedy",
  async () => {
    await using registry = await startRegistry("npm");
    const unlocked = (await shop(registry, "npm install --no-package-lock")).write(
      needing({ rate: "1.0.0", ratte: "1" }),
    );
    expect((await check(unlocked)).findings).toMatchObject([
      {
        rule: "not-installable",
        blocking: true,
        file: "package.json",
        issue: expect.stringContaining("cannot find a package"),
      },
    ]);
    expect((await check((await shop(registry)).write(UPGRADE))).findings).toMatchObject([
      {
        rule: "not-installable",
        blocking: true,
        suggestion: 'Run "npm install", and keep package-lock.json in the change.',
      },
    ]);
  },
);

testWith("npm")(
  "an install that cannot reach its registry is an error, and with installs off a gap",
  async () => {
    const registry = await startRegistry("npm");
    const repo = (await shop(registry, "npm install --no-package-lock")).write(UPGRADE);
    await registry[Symbol.asyncDispose]();
    use(registry);
    expect(await check(repo)).toMatchObject({
      result: "ERROR",
      reason: expect.stringContaining("cannot reach its registry"),
    });
    const verdict = await repo.judge({ only: ["tests"], settings: { workspace: { install: false } } });
    expect(verdict.row("tests")).toMatchObject({
      result: "PARTIAL",
      reason: expect.stringContaining("workspace.install is off"),
    });
  },
);

testWith("npm")(
  "install scripts run unless the project's settings, even ignored ones, forbid it",
  async () => {
    await using registry = await startRegistry("npm");
    const mark = path.join(tempDir(), "ran");
    const withScript = (word) =>
      needing({ rate: "1.0.0" }, { scripts: { postinstall: `echo ${word} >${mark}` } });
    const repo = await shop(registry, "npm install", { ".gitignore": "node_modules\n.npmrc\n" });
    await check(repo.write(withScript("one")));
    await check(repo.write({ ...withScript("two"), ".npmrc": "ignore-scripts=true\n" }));
    expect(fs.readFileSync(mark, "utf8")).toBe("one\n");
  },
);

const pyproject = (version, more = "") =>
  `[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.9"\ndependencies = ["rate==${version}"]\n${more}`;
const PYTHON_PROJECTS = {
  python3: {
    declare: (version) => ({ "requirements.txt": `rate==${version}\n` }),
    install:
      "python3 -m venv --without-pip .venv && python3 -m pip --python .venv/bin/python install -r requirements.txt",
    relock: "true",
  },
  uv: {
    declare: (version) => ({ "pyproject.toml": pyproject(version) }),
    install: "uv sync",
    relock: "uv lock",
  },
  poetry: {
    declare: (version, url) => ({
      "pyproject.toml": pyproject(
        version,
        `[tool.poetry]\npackage-mode = false\n[[tool.poetry.source]]\nname = "own"\nurl = "${url}"\n`,
      ),
    }),
    install: "poetry install",
    relock: "poetry lock",
  },
};

for (const [program, { declare, install, relock }] of Object.entries(PYTHON_PROJECTS)) {
  testWith("python3", program)(
    `a Python upgrade that breaks a test is the change's fault (${program})`,
    async () => {
      await using registry = await startRegistry("pypi");
      use(registry);
      const repo = project({
        ".gitignore": ".venv\n",
        ...declare("1.0.0", registry.url),
        "test_tax.py":
          "import unittest, rate\n\nclass Tax(unittest.TestCase):\n    def test_tax(self):\n        self.assertEqual(rate.percent, 20)\n",
      });
      await shell(repo, install);
      await shell(repo.commit().write(declare("2.0.0", registry.url)), relock);
      expect(await check(repo)).toMatchObject(BLOCKED);
    },
  );
}

testWith("bundle")("an upgrade of a gem that breaks a test is the change's fault", async () => {
  const gems = project();
  const repo = project({ ".gitignore": ".bundle\nvendor/bundle\n" });
  const declare = (version) => ({ Gemfile: `source "file://${gems.root}"\ngem "rate", "${version}"\n` });
  for (const [version, percent] of [
    ["1", 20],
    ["2", 2],
  ]) {
    const spec = `Gem::Specification.new("rate", "${version}") { |s| s.summary = "Rates"; s.authors = ["Test"]; s.files = ["lib/rate.rb"] }`;
    await shell(
      gems.write({ "rate.gemspec": spec, "lib/rate.rb": `PERCENT = ${percent}`, "gems/.keep": "" }),
      `gem build -o gems/rate-${version}.gem`,
    );
  }
  await shell(gems, "gem generate_index");
  const command = `bundle exec ruby -e 'require "rate"; exit PERCENT == 20'`;
  repo.write({ ...declare("1"), "proofmark.yaml": JSON.stringify({ test: { command } }) });
  await shell(repo, "bundle config set --local path vendor/bundle && bundle install");
  await shell(repo.commit().write(declare("2")), "bundle install");
  expect(await check(repo)).toMatchObject(BLOCKED);
});

testWith("composer")(
  "an upgrade of a Composer package that breaks a test is the change's fault",
  async () => {
    const versions = [
      ["1.0.0", 20],
      ["2.0.0", 2],
    ].map(([version, percent]) => {
      const files = {
        "composer.json": JSON.stringify({ name: "shop/rate", version, autoload: { files: ["rate.php"] } }),
        "rate.php": `<?php const PERCENT = ${percent};`,
      };
      return { type: "path", url: project(files).root, canonical: false, options: { symlink: false } };
    });
    const declare = (version) => ({
      "composer.json": JSON.stringify({
        require: { "shop/rate": version },
        repositories: [...versions, { "packagist.org": false }],
      }),
    });
    const command = `php -r 'require "vendor/autoload.php"; exit(PERCENT === 20 ? 0 : 1);'`;
    const repo = project({
      ".gitignore": "vendor\n",
      ...declare("1.0.0"),
      "proofmark.yaml": JSON.stringify({ test: { command } }),
    });
    await shell(repo, "composer install --no-interaction");
    await shell(repo.commit().write(declare("2.0.0")), "composer update --no-interaction --no-audit");
    expect(await check(repo)).toMatchObject(BLOCKED);
  },
);
