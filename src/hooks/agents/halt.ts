import { branchFile } from "../../platform/git/branch.ts";
import { StateFile } from "../../platform/state-file.ts";
import { NO_HALT } from "../../state/halt.ts";
import { findWorktree } from "./worktree.ts";

/** Why the branch at this place is halted, if it is. It does without `haltFile`, whose module is slow to load. */
export function readHaltAt(place: string): string | undefined {
  const worktree = findWorktree(place);
  return worktree && new StateFile(branchFile(worktree, "halt.json"), NO_HALT).read().halted;
}
