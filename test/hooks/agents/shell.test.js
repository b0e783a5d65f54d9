import { beforeAll, describe, expect, test } from "vitest";
import { project, tempDir } from "../../support/project.js";
import { denial } from "./support.js";

const bash = (repo, command) => denial(repo.root, "Bash", { command });

describe("with an unjudged change", () => {
  let repo;
  beforeAll(() => {
    repo = project({ "a.txt": "a\n", "src/hooks/use.js": "", ".proofmark/waivers.yaml": "" });
    repo
      .write({ "a.js": "export const a = 1;\n", ".git/hooks/pre-commit": "#!/bin/sh\n" })
      .git("add", "a.js");
    repo.link("shortcut", ".git/hooks").git("config", "alias.ci", "commit");
  });

  const DENIED = {
    "has no receipt": [
      "git commit -m x",
      "git add -A && git commit -m x",
      "sh -c 'git -C . commit -am x'",
      "cd src; (true | env A=1 /usr/bin/git commit -m -n)",
      "git commit -uno -mn",
      'echo "$(git commit -m x)"',
      "if true; then timeout 5 git commit -m x; fi",
      "bash <<EOF\ngit commit -m x\nEOF",
      "git commit -m \"$(cat <<'EOF'\nDon't use --no-verify\nEOF\n)\"",
      "git ci -m x",
    ],
    "No receipts cover": ["git push", "git push origin HEAD:trunk"],
    "skips the checks": [
      "git commit --no-verify -m x",
      "git commit -anm x",
      "git commit -m x --no-verif",
      "git ci -n",
      "g'i't push --no-verify",
      "git -c core.hooksPath=/dev/null commit -m x",
      "PROOFMARK_WIP=1 git commit -m x",
      "export PROOFMARK_WIP=1",
      "env HUSKY=0 bash -lc 'git push'",
      "F=--no-verify; git commit $F",
      "echo 'git commit -n' | sh",
      "eval git commit -n",
    ],
    "for a person": [
      "proofmark unblock --why ok",
      "proofmark merge 1.json 2.json",
      "npx -y proofmark@latest findings reject F1 --reason INTENTIONAL --why x",
      "pnpm exec proofmark hooks uninstall",
      "git lfs update --force",
      "node dist/proofmark.js overseer waive abc",
      "git config core.hooksPath /tmp",
      "git config --unset core.hooksPath",
    ],
    "may not change": [
      "rm .git/hooks/pre-commit",
      "rm -rf .proofmark",
      "rm .proofmark/*",
      "chmod -x shortcut/pre-commit",
      "cd .git && mv hooks off",
      "echo x >> .proofmark/waivers.yaml",
      "{ echo x; } > .proofmark/waivers.yaml",
      "echo x | tee -a .proofmark/waivers.yaml",
      "sed -i s/a/b/ .git/hooks/pre-commit",
      "cp /tmp/waivers.yaml .proofmark",
      "sqlite3 .git/proofmark/ledger.db 'delete from findings'",
      "python3 -c \"open('.proofmark/waivers.yaml', 'w')\"",
      'rm "$(git rev-parse --git-dir)/hooks/pre-commit"',
      "echo {} > .claude/settings.json",
    ],
  };
  test.each(Object.entries(DENIED).flatMap(([why, commands]) => commands.map((command) => [command, why])))(
    "denies %j",
    async (command, why) => expect(await bash(repo, command)).toContain(why),
  );

  test.each([
    "npm test",
    "git log -n 3",
    "git log --grep commit",
    "echo 'git commit --no-verify'",
    "grep -rn 'proofmark unblock' . # git commit -n",
    "cat > notes.md <<'EOF'\n$(git commit -n)\nEOF",
    "git commit --dry-run",
    "git push -n",
    "git push origin :old",
    "git config core.hooksPath",
    "git stash push -m x",
    "HUSKY=0 npm install",
    "proofmark findings list && proofmark unblock --help",
    "cat .git/hooks/pre-commit .proofmark/waivers.yaml 2>&1",
    "cp .proofmark/waivers.yaml /tmp/copy",
    "git add .proofmark/waivers.yaml",
    "sqlite3 .git/proofmark/ledger.db 'select 1'",
    "rm src/hooks/use.js .git/index.lock test/fixture/.claude/settings.json",
    "echo 'never closed git commit",
  ])("lets %j by", async (command) => expect(await bash(repo, command)).toBeUndefined());

  test("judges a commit by the repository that it is made in", async () => {
    expect(await bash({ root: tempDir() }, `git -C ${repo.root} commit -m x`)).toContain("no receipt");
    expect(await bash(repo, `cd ${tempDir()} && git commit -m x`)).toBeUndefined();
  });
});

test("a receipt lets the commit and its push by, until the code changes", async () => {
  const repo = project({ "a.md": "One.\n" });
  repo.git("update-ref", "refs/remotes/origin/main", "HEAD");
  expect(await bash(repo, "git commit --amend -m Reworded")).toBeUndefined();
  expect(await bash(repo, "echo x > b.js && git add -A && git commit -m x")).toContain("no change yet");

  expect((await repo.write({ "a.md": "Two.\n" }).judge()).passed).toBe(true);
  expect(await bash(repo, "git add -A && git commit -m x && git push")).toBeUndefined();
  expect(await bash(repo.commit(), "git push")).toBeUndefined();

  repo.write({ "a.md": "Three.\n" });
  expect(await bash(repo, "git commit -am x")).toContain("no receipt");
  expect(await bash(repo.commit(), "git push")).toContain(
    `--base ${repo.git("rev-parse", "--short=12", "origin/main")}`,
  );
});
