import fs from "node:fs";
import path from "node:path";
import { readTextIfFile, realPath } from "../../platform/disk.ts";
import { findState, listState } from "../../platform/state-paths.ts";

export interface WorktreeLocation {
  root: string;
  gitDir: string;
  stateDir: string;
  /** Whether "git worktree add" made it. */
  isLinked: boolean;
}

/** The worktree that holds a path, which need not exist. Read from files, as starting git would slow every edit. */
export function findWorktree(place: string): WorktreeLocation | undefined {
  for (let root = realPath(place); ; root = path.dirname(root)) {
    const marker = path.join(root, ".git");
    const gitDir = path.resolve(root, /^gitdir: (.+)/.exec(readTextIfFile(marker))?.[1] ?? marker);
    if (fs.existsSync(path.join(gitDir, "HEAD"))) {
      const common = readTextIfFile(path.join(gitDir, "commondir")).trim();
      return { root, gitDir, stateDir: path.resolve(gitDir, common, "proofmark"), isLinked: common !== "" };
    }
    if (root === path.dirname(root)) return undefined;
  }
}

/** Whether any branch here is halted. Telling which one takes node:crypto, which is slow to load. */
export function hasHalt(place: string): boolean {
  const worktree = findWorktree(place);
  const folder = worktree && path.join(worktree.stateDir, "branches");
  if (!folder) return false;
  return listState(folder)
    .flatMap((name) => findState(path.join(folder, name, "halt.json")) ?? [])
    .some((file) => readTextIfFile(file).includes('"halted"'));
}
