import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { makePrivateFolder } from "../../src/platform/user-cache.ts";
import { project, tempDir } from "../support/project.js";

const SWALLOWS = "def load():\n    try:\n        read()\n    except:\n        pass\n";
const ARGS = ["run", "--only", "errors", "--no-cache", "--json"];
const repo = project().write({ "a.py": SWALLOWS });

function rowWith(env) {
  const { code, stdout } = repo.cli(ARGS, { env });
  const { gates, findings } = JSON.parse(stdout);
  return { code, ...gates[0], found: findings.map((finding) => finding.file) };
}

function librariesIn(cache) {
  const folder = path.join(cache, "proofmark/grammars");
  return fs.readdirSync(folder).map((name) => path.join(folder, name));
}

test("runs that start together on an empty cache all parse, and leave only whole libraries", async () => {
  const runs = [1, 2, 3].map(() => once(repo.start(ARGS), "exit"));
  const codes = (await Promise.all(runs)).map(([code]) => code);
  const alone = rowWith({});
  expect([codes, alone.found]).toEqual([[alone.code, alone.code, alone.code], ["a.py"]]);
  expect(librariesIn(process.env.XDG_CACHE_HOME).filter((file) => !file.endsWith(".so"))).toEqual([]);
});

test("a library that is cut short, blank or gone is unpacked again", () => {
  const env = { XDG_CACHE_HOME: tempDir() };
  rowWith(env);
  const [short, blank, gone] = librariesIn(env.XDG_CACHE_HOME);
  fs.truncateSync(short, 5000);
  fs.writeFileSync(blank, Buffer.alloc(fs.statSync(blank).size));
  fs.rmSync(gone);
  expect(rowWith(env).found).toEqual(["a.py"]);
});

test("without a cache that can be written, the temporary folder serves", () => {
  expect(rowWith({ XDG_CACHE_HOME: "/dev/null", TMPDIR: tempDir() }).found).toEqual(["a.py"]);
});

test("with no folder at all, the gate says that it could not decide, and what to do", () => {
  const TMPDIR = tempDir();
  fs.writeFileSync(path.join(TMPDIR, `proofmark-${process.getuid()}`), "");
  expect(rowWith({ XDG_CACHE_HOME: "/dev/null", TMPDIR })).toMatchObject({
    code: 3,
    result: "ERROR",
    reason: expect.stringMatching(/Cannot load the grammars[\s\S]*XDG_CACHE_HOME/),
  });
});

test("code is not run from a folder that a commit or another user could fill", () => {
  const shared = tempDir();
  fs.chmodSync(shared, 0o777);
  expect(() => makePrivateFolder(shared)).toThrow("other users");

  const link = path.join(tempDir(), "cache");
  fs.symlinkSync(repo.root, link);
  for (const inside of [repo.path(".cache/proofmark"), path.join(link, "proofmark")]) {
    expect(() => makePrivateFolder(inside)).toThrow(
      `inside a git repository, since ${repo.path(".git")} exists`,
    );
  }
});

test("an empty .git, which Codex's sandbox puts in /tmp, makes no folder a repository", () => {
  const temporary = tempDir();
  fs.mkdirSync(path.join(temporary, ".git"));
  expect(makePrivateFolder(path.join(temporary, "cache"))).toBe(path.join(temporary, "cache"));
});
