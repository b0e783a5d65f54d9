import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { Repository } from "../../src/platform/git/repository.ts";
import { keepSnapshot, snapshotWorkingTree } from "../../src/platform/git/snapshot.ts";
import { checkoutRoot, Project, project, tempDir } from "../support/project.js";

function gitFilesOf(repo) {
  const names = fs.readdirSync(repo.path(".git"), { recursive: true }).sort();
  const files = names
    .filter((name) => !name.startsWith("proofmark"))
    .map((name) => repo.path(`.git/${name}`));
  return files.map((file) => [file, fs.statSync(file).isFile() && fs.readFileSync(file, "hex")]);
}

describe("objects", () => {
  test("a run leaves the user's git directory as it was, and their commit is whole", async () => {
    const settings = { profile: "quick", test: { command: "git diff --quiet HEAD" } };
    const repo = project({ "proofmark.yaml": JSON.stringify(settings), "src/a.js": "" });
    repo.write({ "src/a.js": "let staged;\n" }).git("add", "--all");
    repo.write({ "src/new.js": "let fresh;\n", "specs/a/.pipeline-state.json": "{}" });
    const before = gitFilesOf(repo);
    for (const kind of ["uncommitted", "staged", "full"]) await repo.judge({ change: { kind }, job: "scan" });
    expect((await repo.judge()).passed).toBe(true);
    expect(gitFilesOf(repo)).toEqual(before);
    expect(repo.commit().git("fsck", "--no-dangling")).toBe("");
  });

  test("a kept snapshot can be read by the user's git, even where the path holds a colon and a quote", async () => {
    const repo = new Project(path.join(tempDir(), 'a:"b'));
    fs.renameSync(project({ "a/old.txt": "old\n" }).root, repo.root);
    const repository = await Repository.open(repo.write({ "a/new.txt": "new\n" }).root);
    const tree = await snapshotWorkingTree(repository);
    expect(() => repo.git("show", `${tree}:a/new.txt`)).toThrow();
    await keepSnapshot(repository, tree);
    expect(repo.git("show", `${tree}:a/new.txt`)).toBe("new");
  });

  test("objects that no snapshot has used for a month are pruned", async () => {
    const repo = project().write({ "a.txt": "kept\n", "b.txt": "dropped\n" });
    const repository = await Repository.open(repo.root);
    const has = async (tree) => (await repository.tryGit(["rev-list", "--objects", tree])).code === 0;
    const old = await snapshotWorkingTree(repository);
    const [ours] = repository.objectDirectories;
    for (const name of fs.readdirSync(ours, { recursive: true })) fs.utimesSync(path.join(ours, name), 0, 0);
    repo.write({ "b.txt": null });
    const fresh = await snapshotWorkingTree(repository);
    expect([await has(old), await has(fresh)]).toEqual([false, true]);
  });
});

test("with no way to make its own folder, a run keeps its receipt elsewhere, and says so", async () => {
  const repo = project().write({ ".git/proofmark": "in the way", "guide.md": "One\n" });
  const { receipt, notes } = await repo.judge();
  expect(receipt).toEqual({ earned: true });
  expect(notes.join()).toContain(process.env.XDG_CACHE_HOME);
  expect(repo.write({ ".git/proofmark": null }).commit().cli(["verify"]).code).toBe(0);
});

describe.skipIf(spawnSync("unshare", ["-rm", "true"]).status !== 0)("a read-only .git", () => {
  function sandboxed(repo, ...args) {
    const script = 'mount --bind .git .git && mount -o remount,bind,ro .git && exec "$@"';
    const command = [process.execPath, path.join(checkoutRoot, "dist/proofmark.js"), ...args, "--json"];
    const options = { cwd: repo.root, encoding: "utf8" };
    return JSON.parse(spawnSync("unshare", ["-rm", "sh", "-c", script, "sh", ...command], options).stdout);
  }

  test("runs inside and outside the sandbox see each other's receipts and records", async () => {
    const repo = project().write({ "guide.md": "One\n" });
    await repo.judge();
    expect(sandboxed(repo.commit(), "verify").covered).toBe(true);

    const verdict = sandboxed(repo.write({ "guide.md": "Two\n" }), "run");
    expect(verdict.receipt).toEqual({ earned: true });
    expect(JSON.parse(repo.cli(["report", "--json"]).stdout).change).toEqual(verdict.change);
    expect(repo.commit().cli(["verify"]).code).toBe(0);

    await repo.write({ "guide.md": "Three\n" }).judge();
    expect(JSON.parse(repo.cli(["stats", "--json"]).stdout).total.runs).toBe(3);
    expect(sandboxed(repo, "stats").total.runs).toBe(3);
  });

  test("a failure inside the sandbox withdraws a receipt that was earned outside", async () => {
    const broken = path.join(tempDir(), "broken");
    const command = `test ! -e ${broken} || test ! -e a.js`;
    const repo = project({ "proofmark.yaml": JSON.stringify({ profile: "quick", test: { command } }) });
    repo.write({ "a.js": "export const a = 1;\n" }).git("add", "--all");
    expect((await repo.judge()).receipt).toEqual({ earned: true });
    fs.writeFileSync(broken, "");
    expect(sandboxed(repo, "run", "--no-cache").status).toBe("fail");
    expect(repo.cli(["verify"]).code).toBe(1);
  });
});
