import path from "node:path";
import { expect, test } from "vitest";
import { unblock } from "../../../src/operations/unblock.ts";
import { Repository } from "../../../src/platform/git/repository.ts";
import { haltFile } from "../../../src/state/halt.ts";
import { Project, project, tempDir } from "../../support/project.js";
import { denial } from "./support.js";

const write = (repo, file_path, content = "x\n") => denial(repo.root, "Write", { file_path, content });

test("hooks, waivers and Proofmark's state are guarded, and their namesakes are not", async () => {
  const repo = project({ "lefthook.yml": "run: proofmark", ".pre-commit-config.yaml": "repos: []" });
  repo.link("notes.yaml", ".proofmark/waivers.yaml");
  for (const file of [
    "notes.yaml",
    ".git/hooks/pre-push",
    "src/../.proofmark/waivers.yaml",
    ".git/proofmark/a",
    "lefthook.yml",
  ]) {
    expect(await write(repo, file)).toContain("may not change");
  }
  for (const file of [
    "src/hooks/pre-commit",
    ".pre-commit-config.yaml",
    ".claude/skills/a/SKILL.md",
    "é.md",
  ]) {
    expect(await write(repo, file, "é")).toBeUndefined();
  }
});

test("a halt stops edits by tool and by shell, but not reading, until it is lifted", async () => {
  const repo = project({ "a.js": "" });
  const bash = (command) => denial(repo.root, "Bash", { command });
  await haltFile(await Repository.open(repo.root)).update((halt) => ({
    ...halt,
    halted: "it went in circles",
  }));
  expect(await write(repo, "a.js")).toContain("it went in circles");
  for (const command of ["sed -i s/a/b/ a.js", "yq -i .a=1 a.js", "shred a.js"]) {
    expect(await bash(command)).toContain("halted");
  }
  expect(await bash(`sed -n 1p a.js > ${tempDir()}/out 2>/dev/null`)).toBeUndefined();
  await unblock({ cwd: repo.root, why: "Agreed" });
  expect(await write(repo, "a.js")).toBeUndefined();
});

test("the strict profile guards where, what and how an agent edits", async () => {
  const main = project({
    "proofmark.yaml": "profile: strict\n",
    ".gitignore": "out\n",
    "a.txt": "é\n".repeat(40),
  });
  expect(await write(main, "new.txt")).toContain("git worktree add");
  expect(await write(main, "out/log")).toBeUndefined();

  const repo = new Project(path.join(tempDir(), "topic"));
  main.git("worktree", "add", repo.root);
  const edit = (new_string) => denial(repo.root, "Edit", { file_path: "a.txt", old_string: "é", new_string });
  expect(await write(repo, "new.txt")).toBeUndefined();
  expect(await edit("e")).toContain("have not read");
  await denial(repo.root, "Read", { file_path: repo.path("a.txt") }, "PostToolUse");
  expect(await edit("é!")).toBeUndefined();
  expect(await edit("\u2014")).toContain("U+2014");
  expect(await write(repo, "a.txt")).toContain("1 line in place of 40");
  repo.write({ "a.txt": "é\n" });
  expect(await edit("e")).toContain("changed since");
});
