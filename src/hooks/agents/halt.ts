import { NO_HALT } from "../../core/review/halt.ts";
import { branchFile } from "../../platform/git/branch.ts";
import { StateFile } from "../../platform/state-file.ts";
import { worktreeOf } from "./worktree.ts";

/** Why the branch at this place is halted, if it is. It does without `haltFile`, whose module is slow to load. */
export function haltAt(place: string): string | undefined {
  const worktree = worktreeOf(place);
  return worktree && new StateFile(branchFile(worktree, "halt.json"), NO_HALT).read().halted;
}
