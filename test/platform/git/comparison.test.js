import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { changeOf } from "../../support/change.js";
import { emptyProject, Project, project, tempDir } from "../../support/project.js";

const textsOf = (change) => Object.fromEntries(change.files.map((file) => [file.path, file.after?.text]));
const judged = async (repo, selection) => textsOf(await changeOf(repo, selection));
const refusal = (cause, remedy) => ({
  name: "UsageError",
  message: expect.stringMatching(cause),
  remedy: expect.stringMatching(remedy),
});

function cloneOf(origin, ...flags) {
  const clone = new Project(tempDir());
  clone.git("clone", "--quiet", ...flags, `file://${origin.root}`, ".");
  return clone;
}

function branched() {
  const repo = project({ "a.txt": "a\n" });
  repo.git("switch", "-qc", "topic");
  repo.write({ "topic.txt": "topic\n" }).commit("Add topic");
  repo.git("switch", "-q", "main");
  repo.write({ "later.txt": "later\n" }).commit("Move on");
  repo.git("switch", "-q", "topic");
  return repo;
}

describe("uncommitted work", () => {
  test("holds edited, deleted and untracked files, and no ignored ones", async () => {
    const repo = project({ ".gitignore": "*.log\n", "a.txt": "a\n", "gone.txt": "gone\n" });
    repo.write({ "a.txt": "b\n", "gone.txt": null, "new.txt": "new\n", "debug.log": "noise\n" });
    expect(await judged(repo)).toStrictEqual({ "a.txt": "b\n", "gone.txt": undefined, "new.txt": "new\n" });
  });

  test("before the first commit, a file staged and edited again keeps both versions", async () => {
    const repo = emptyProject().write({ "a.txt": "staged\n" });
    repo.git("add", "a.txt");
    repo.write({ "a.txt": "edited\n" });
    expect(await judged(repo, { kind: "staged" })).toEqual({ "a.txt": "staged\n" });
    expect(await judged(repo)).toEqual({ "a.txt": "edited\n" });
    expect([repo.read("a.txt"), repo.git("show", ":a.txt")]).toEqual(["edited\n", "staged"]);
  });

  test("is read without writing to the index or firing a hook", async () => {
    const repo = project({ "a.txt": "a\n" }).write({ "a.txt": "b\n", "new.txt": "new\n" });
    repo.write({ ".git/hooks/post-index-change": "#!/bin/sh\ntouch fired\n" });
    const index = fs.readFileSync(repo.path(".git/index"));
    await changeOf(repo);
    expect(fs.readFileSync(repo.path(".git/index"))).toEqual(index);
    expect(fs.existsSync(repo.path("fired"))).toBe(false);
  });

  test("files outside a sparse checkout are not taken for deleted", async () => {
    const repo = project({ "in/a.txt": "a\n", "out/b.txt": "b\n" });
    repo.git("sparse-checkout", "set", "in");
    expect(await judged(repo.write({ "in/a.txt": "edited\n" }))).toStrictEqual({ "in/a.txt": "edited\n" });
  });

  test("a new file outside a sparse checkout still counts", async () => {
    const repo = project({ "in/a.txt": "a\n", "out/b.txt": "b\n" });
    repo.git("sparse-checkout", "set", "in");
    expect(await judged(repo.write({ "out/c.txt": "c\n" }))).toStrictEqual({ "out/c.txt": "c\n" });
  });

  test("a nested repository with no commit is passed over", async () => {
    const repo = project().write({ "a.txt": "a\n", "inner/b.txt": "b\n" });
    repo.git("init", "--quiet", "inner");
    expect(await judged(repo)).toEqual({ "a.txt": "a\n" });
  });

  test("a linked worktree is judged by its own files", async () => {
    const repo = project({ "a.txt": "a\n" }).write({ "a.txt": "main's edit\n" });
    const linked = new Project(tempDir());
    repo.git("worktree", "add", "--quiet", "-b", "side", linked.root);
    expect(await judged(linked.write({ "b.txt": "b\n" }))).toEqual({ "b.txt": "b\n" });
  });

  test("a SHA-256 repository works", async () => {
    const repo = new Project(tempDir());
    repo.git("init", "--quiet", "--object-format=sha256");
    const change = await changeOf(repo.write({ "a.txt": "a\n" }));
    expect([change.base.length, textsOf(change)]).toEqual([64, { "a.txt": "a\n" }]);
  });

  test.each(["uncommitted", "staged", "full"])("unresolved conflicts are refused (%s)", async (kind) => {
    const repo = branched().write({ "later.txt": "clash\n" }).commit();
    expect(() => repo.git("merge", "main")).toThrow();
    await expect(changeOf(repo, { kind })).rejects.toMatchObject(
      refusal(/conflicts in later\.txt/, /git add/),
    );
  });
});

describe("a branch", () => {
  test("is judged from its merge base when nothing is uncommitted, with its messages as the intent", async () => {
    const change = await changeOf(branched());
    expect([textsOf(change), change.intent]).toEqual([{ "topic.txt": "topic\n" }, "Add topic"]);
    expect(change.baseLabel).toMatch(/^merge base with main \([0-9a-f]{7}\)$/);
  });

  test("names its base plainly when that has not moved on", async () => {
    const change = await changeOf(branched(), { kind: "base", ref: "main~1" });
    expect(change.baseLabel).toMatch(/^main~1 \([0-9a-f]{7}\)$/);
  });

  test("--committed leaves uncommitted work out", async () => {
    const repo = branched().write({ "draft.txt": "draft\n" });
    expect(await judged(repo, { kind: "committed" })).toEqual({ "topic.txt": "topic\n" });
  });

  test("on the default branch, unpushed commits are the change, whatever that branch is called", async () => {
    const origin = project({ "a.txt": "a\n" });
    origin.git("branch", "-m", "stable");
    expect(await judged(cloneOf(origin).write({ "b.txt": "b\n" }).commit())).toEqual({ "b.txt": "b\n" });
  });

  test("the only branch of a repository is its default one", async () => {
    const repo = project({ "a.txt": "a\n" });
    repo.git("branch", "-m", "solo");
    expect(await judged(repo)).toEqual({});
  });

  test("with no way to tell the default branch, it asks for one", async () => {
    const repo = branched();
    repo.git("branch", "-m", "main", "other");
    await expect(changeOf(repo)).rejects.toMatchObject(refusal(/default/, /--base/));
  });

  test.each(["no-such-branch", "--output=x", "a\nb"])("the unknown base %j is named", async (ref) => {
    const error = await changeOf(branched(), { kind: "base", ref }).catch((caught) => caught);
    expect([error.name, error.message.includes(ref)]).toEqual(["UsageError", true]);
  });

  test("a shallow clone without the merge base says how to fetch it", async () => {
    const clone = cloneOf(branched(), "--depth=1", "--no-single-branch");
    const selection = { kind: "base", ref: "origin/main" };
    await expect(changeOf(clone, selection)).rejects.toMatchObject(refusal(/shallow/, /--unshallow/));
  });
});

describe("a patch", () => {
  const patch = "--- a/src/a.txt\n+++ b/src/a.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+three\n";

  const forms = {
    "as git wrote it": patch,
    "saved with CRLF": patch.replaceAll("\n", "\r\n"),
    "saved with a byte-order mark": `\uFEFF${patch}`,
    "without its last newline": patch.trimEnd(),
    "redirected by PowerShell": Buffer.from(`\uFEFF${patch.replaceAll("\n", "\r\n")}`, "utf16le"),
    "made with diff.noprefix": `diff --git src/a.txt src/a.txt\n${patch.replace(/ [ab]\//g, " ")}`,
  };

  test.each(Object.keys(forms))("applies to HEAD, not to the files on disk: %s", async (form) => {
    const repo = project({ "src/a.txt": "one\ntwo\n" }).write({ "src/a.txt": "on disk\n" });
    expect(await judged(repo, { kind: "patch", patch: forms[form] })).toEqual({
      "src/a.txt": "one\nthree\n",
    });
    expect(repo.read("src/a.txt")).toBe("on disk\n");
  });

  test("that does not fit is refused", async () => {
    const repo = project({ "src/a.txt": "other\n" });
    await expect(changeOf(repo, { kind: "patch", patch })).rejects.toMatchObject(
      refusal(/not apply/, /git diff/),
    );
  });
});
