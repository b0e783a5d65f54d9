import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { afterEach, expect, vi } from "vitest";
import { Repository } from "../../../src/platform/git/repository.ts";
import { which } from "../../../src/platform/process/which.ts";
import { openWorkspaces } from "../../../src/workspace/index.ts";
import { linted } from "../../support/linters.js";
import { Project, project, tempDir } from "../../support/project.js";
import { testWith } from "../../support/tools.js";

afterEach(() => vi.unstubAllEnvs());

/** It objects to "import os", and crashes on a file named odd.py. */
const STAND_IN = `import sys
def main():
    if "--version" in sys.argv: return print("7.0.0")
    if "./odd.py" in sys.argv: sys.exit("Error: no such plug-in")
    if "import os" in open(sys.argv[-1]).read(): sys.exit(print(sys.argv[-1] + ":1:1: F401 unused") or 1)
`;

/** Leaves uv one release to install, from a folder, and takes any flake8 off the PATH. */
function offerFlake8() {
  const info = "flake8-7.0.0.dist-info";
  const index = new Project(tempDir()).write({
    "flake8.py": STAND_IN,
    [`${info}/METADATA`]: "Metadata-Version: 2.1\nName: flake8\nVersion: 7.0.0\n",
    [`${info}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    [`${info}/entry_points.txt`]: "[console_scripts]\nflake8 = flake8:main\n",
    [`${info}/RECORD`]: "",
  });
  const zip = ["-m", "zipfile", "-c", "flake8-7.0.0-py3-none-any.whl", "flake8.py", info];
  execFileSync("python3", zip, { cwd: index.root });
  const bin = new Project(tempDir()).link("uv", which("uv")).link("git", which("git"));
  const folders = process.env.PATH.split(path.delimiter).filter((folder) => !which("flake8", folder));
  vi.stubEnv("PATH", [bin.root, ...folders].join(path.delimiter));
  vi.stubEnv("UV_OFFLINE", "1");
  vi.stubEnv("UV_FIND_LINKS", index.root);
}

const pinning = (version) => ({ "tox.ini": `[testenv]\ndeps = flake8==${version}\ncommands = flake8\n` });

testWith("uv", "python3")(
  "a linter that is only pinned runs in the base's version, if installing is allowed",
  async () => {
    offerFlake8();
    const repo = project({ ...pinning("7.0.0"), "odd.py": "" }).write({ "a.py": "import os\n" });
    const off = await linted(repo, { settings: { workspace: { install: false } } });
    expect(off.lint).toMatchObject({
      result: "PARTIAL",
      reason: expect.stringContaining("workspace.install"),
    });

    const crashed = await linted(repo.write({ "odd.py": "a = 1\n" }));
    expect(crashed.lint).toMatchObject({
      result: "PARTIAL",
      reason: expect.stringContaining("no such plug-in"),
    });

    const hook = "repos: [{ repo: https://example.com/flake8, rev: 9.9.9 }]\n";
    const { lint, found } = await linted(repo.write({ "odd.py": "", ".pre-commit-config.yaml": hook }));
    expect([lint.result, found]).toEqual(["FAIL", ["a.py:1 flake8/F401"]]);
    expect(fs.existsSync(repo.path(".venv"))).toBe(false);
  },
);

testWith("uv", "python3")("an install that fails is tried once in a run, and again in the next", async () => {
  offerFlake8();
  const { root } = project();
  const progress = vi.fn();
  const settings = {
    include: [],
    memoryMb: 2048,
    secretNames: [],
    signal: new AbortController().signal,
    progress,
  };
  const release = { registry: "pypi", name: "flake8", version: "9.9.9", addOns: [], file: "tox.ini" };
  const [first, second] = [await Repository.open(root), await Repository.open(root)];
  for (const repository of [first, first, first, second]) {
    await expect(openWorkspaces(repository, settings).installTool(release)).rejects.toThrow("flake8==9.9.9");
  }
  expect(progress).toHaveBeenCalledTimes(2);
});
