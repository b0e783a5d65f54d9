import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { emptyProject, Project, project, tempDir } from "../support/project.js";
import { lease, output, treeOf } from "./lease.js";

const filesOf = async (workspace) =>
  (await output(workspace, "find . -name .git -prune -o ! -type d -print")).split("\n").sort();
const copyOf = (workspace) => new Project(workspace.root);

test("a copy holds the tree, whatever is ignored, sparse or on disk", async () => {
  const user = project({
    ".gitignore": "*.gen\n",
    ".gitattributes": "docs export-ignore\n*.bat eol=crlf\n*.up filter=upper\n",
    "docs/-rf $(x) ü.md": "text\n",
    "run.bat": "a\n",
    "word.up": "quiet\n",
    "run.sh": "#!/bin/sh\necho ran\n",
  });
  user.write({ "kept.gen": "" }).link("alias", "run.sh").git("add", "--force", "kept.gen");
  user.commit().git("sparse-checkout", "set", "elsewhere");
  user.git("config", "filter.upper.smudge", "tr a-z A-Z");
  user.write({ "run.sh": "edited", "untracked.txt": "" });
  await lease(user, async (workspace) => {
    expect(await filesOf(workspace)).toEqual(
      [
        ".gitattributes",
        ".gitignore",
        "alias",
        "docs/-rf $(x) ü.md",
        "kept.gen",
        "run.bat",
        "run.sh",
        "word.up",
      ].map((file) => `./${file}`),
    );
    expect(await output(workspace, "./alias")).toBe("ran");
    expect([copyOf(workspace).read("run.bat"), copyOf(workspace).read("word.up")]).toEqual([
      "a\r\n",
      "QUIET\n",
    ]);
  });
});

test("the empty tree gives an empty copy", async () => {
  const user = emptyProject();
  const tree = user.git("hash-object", "-t", "tree", "/dev/null");
  expect(await lease(user, (workspace) => output(workspace, "ls -A"), { tree })).toBe(".git");
});

test("another tree rewrites only what differs, and of what tools made only their caches stay", async () => {
  const user = project({ ".gitignore": "target\n*.gen\n", same: "1", edited: "1", "gone/file": "1" });
  user.write({ "old.gen": "" }).git("add", "--force", "old.gen");
  const before = await lease(user.commit(), async (workspace) => {
    copyOf(workspace).write({ "target/stale": "", ".mypy_cache/kept": "" });
    return fs.statSync(path.join(workspace.root, "same")).mtimeMs;
  });
  user.write({ edited: "2", "gone/file": null, "old.gen": null }).commit();
  await lease(user, async (workspace) => {
    expect(await filesOf(workspace)).toEqual(["./.gitignore", "./.mypy_cache/kept", "./edited", "./same"]);
    expect(copyOf(workspace).read("edited")).toBe("2");
    expect(fs.statSync(path.join(workspace.root, "same")).mtimeMs).toBe(before);
  });
});

test("checkout undoes what a test did", async () => {
  const user = project({ ".gitignore": "__pycache__/\n*.pyc\n", a: "1", b: "1", "c/d": "1" });
  await lease(user, async (workspace) => {
    await output(
      workspace,
      "printf 2 >a; rm -r b c; ln -s .. c; git init -q nested; touch left; rm -rf .git",
    );
    copyOf(workspace).write({ "__pycache__/a.pyc": "" });
    await workspace.checkout(treeOf(user));
    expect(await filesOf(workspace)).toEqual(["./.gitignore", "./a", "./b", "./c/d"]);
    expect(await output(workspace, "cat a; git status --porcelain")).toBe("1");
  });
});

test.each(["sha1", "sha256"])("git in the copy works on a repository of its own (%s)", async (format) => {
  const user = new Project(tempDir());
  user.git("init", "--quiet", `--object-format=${format}`);
  user.write({ a: "1" }).commit().write({ a: "2" });
  const state = () => ["for-each-ref", "count-objects", "diff"].map((command) => user.git(command));
  const before = [state(), fs.readFileSync(user.path(".git/index"))];
  await lease(user, async (workspace) => {
    expect(await output(workspace, "git rev-parse --show-toplevel HEAD^{tree}")).toBe(
      `${workspace.root}\n${treeOf(user)}`,
    );
    await output(
      workspace,
      "echo 3 >a; git commit -qam Fixture; git tag v1; echo 4 >a; git stash -q; git gc -q",
    );
  });
  expect([state(), fs.readFileSync(user.path(".git/index"))]).toEqual(before);
});

test("a submodule is at the commit that the tree names", async () => {
  const user = project({ a: "" });
  user.git("-c", "protocol.file.allow=always", "submodule", "add", project({ version: "1" }).root, "lib/sub");
  const first = treeOf(user.commit());
  new Project(user.path("lib/sub")).write({ version: "2" }).commit();
  const version = (workspace) => output(workspace, "cat lib/sub/version");
  expect(await lease(user.commit(), version)).toBe("2");
  expect(await lease(user, version, { tree: first })).toBe("1");
  expect(user.read("lib/sub/version")).toBe("2");
  user.git("submodule", "deinit", "--force", "lib/sub");
  expect(await lease(user, (workspace) => output(workspace, "ls -A lib/sub"))).toBe("");
});

test("ignored files are copied when named, and reported when not", async () => {
  const user = project({ ".gitignore": ".env\ngen\nout\n*.log\n", "src/a": "" });
  user.write({ ".env": "A=1", "src/gen/deep/a.js": "", "src/gen/a.map": "", "out/a": "", "debug.log": "" });
  const include = [".env", "**/gen/**/*.js"];
  const inspect = async (workspace) => {
    expect(await filesOf(workspace)).toEqual(["./.env", "./.gitignore", "./src/a", "./src/gen/deep/a.js"]);
    expect(workspace.missingIgnored().entries).toEqual(["out/", "src/gen/"]);
    expect(workspace.inputs()).toContain(user.path(".env"));
    expect(await output(workspace, "cat .env; echo spoilt >.env")).toBe("A=1");
  };
  await lease(user, inspect, { include });
  await lease(user, inspect, { include });
  expect(await lease(user, (workspace) => workspace.missingIgnored().entries)).toEqual([
    ".env",
    "out/",
    "src/gen/",
  ]);
});

test("an ignored folder that is too large to copy is set aside, and the small ones are offered", async () => {
  const user = project({ ".gitignore": ".env\ndumps\n" }).write({ ".env": "", "dumps/all.sql": "" });
  fs.truncateSync(user.path("dumps/all.sql"), 2 ** 32);
  const candidates = await lease(user, (workspace) => workspace.missingIgnored());
  expect(candidates).toEqual({ entries: [".env"], tooLarge: ["dumps/"] });
});

test("the copy has the history, the tags, the branch and remotes that it cannot push to", async () => {
  const user = project({ a: "1" });
  const [first, remote] = [treeOf(user), project()];
  user.git("tag", "--annotate", "--message=One", "v1");
  user.git("switch", "--quiet", "--create", "topic");
  user.git("remote", "add", "origin", remote.root);
  user.write({ a: "2" }).commit("Second").write({ a: "3" }).git("add", "a");
  const ask = (workspace) =>
    output(
      workspace,
      "git branch --show-current; git describe | cut -c1-4; git log --format=%s; git status -s",
    );
  expect(await lease(user, ask)).toBe("topic\nv1-1\nSecond\nBase");
  expect(await lease(user, ask, { tree: first })).toBe("topic\nv1\nBase");
  expect(await lease(user, ask, { tree: user.git("write-tree") })).toBe(
    "topic\nv1-2\nThe tree under test\nSecond\nBase",
  );
  const push = "git remote get-url origin; git push -q origin topic || echo refused";
  expect(await lease(user, (workspace) => output(workspace, push))).toBe(`${remote.root}\nrefused`);
});

test("a path to a neighbouring folder resolves, and a path back into the project leads to the copy", async () => {
  const top = new Project(tempDir()).write({
    "rates/a": "uncle",
    "work/lib/a": "sibling",
    "work/shop/a": "copy",
  });
  const user = new Project(top.path("work/shop"));
  user.git("init", "--quiet");
  user.commit().write({ a: "original" });
  const read = (workspace) => output(workspace, "paste ../lib/a ../../rates/a ../../work/shop/a");
  expect(await lease(user, read)).toBe("sibling\tuncle\tcopy");
});
