import fs from "node:fs";
import path from "node:path";
import { digest } from "../../core/hash.ts";
import type { Repository } from "./repository.ts";

type GitDirectories = Pick<Repository, "gitDir" | "stateDir">;

/** During a rebase HEAD is detached, and git notes the branch in one of the first two. */
const NAMING_FILES = ["rebase-merge/head-name", "rebase-apply/head-name", "HEAD"];

/** The branch that a worktree is on; undefined when detached. Read from files, as a hook has no time to start git. */
export function readBranchName({ gitDir }: Pick<GitDirectories, "gitDir">): string | undefined {
  const file = NAMING_FILES.map((name) => path.join(gitDir, name)).find((name) => fs.existsSync(name));
  const name = file && /refs\/heads\/(.+)/.exec(fs.readFileSync(file, "utf8"))?.[1];
  // Under reftable, HEAD is a placeholder.
  return name === ".invalid" ? undefined : name;
}

/** Where one of the current branch's state files is. With no branch, the worktree has its own. */
export function branchFile(worktree: GitDirectories, name: string): string {
  return path.join(
    worktree.stateDir,
    "branches",
    digest(readBranchName(worktree) ?? worktree.gitDir).slice(0, 16),
    name,
  );
}
