import type { TreeId } from "../core/change.ts";
import type { RepairAttempt } from "../core/repair-risk.ts";
import { branchFile } from "../platform/git/branch.ts";
import type { Repository } from "../platform/git/repository.ts";
import { StateFile } from "../platform/state-file.ts";
import { removeState } from "../platform/state-paths.ts";

/** An attempt, with the trees that it started from and left. */
export interface FixAttempt extends RepairAttempt {
  before: TreeId;
  after: TreeId;
  /** The file that holds what the builder printed. */
  log: string;
}

/** What the fix loop has tried on a branch since the last pass. */
export interface FixAttemptLog {
  version: 1;
  attempts: FixAttempt[];
  /** How many halts had been lifted when these were made. One more, and they no longer count. */
  lifts: number;
  /** The change under repair, for as long as HEAD is `commit`. */
  subject?: { commit?: string; base: TreeId; baseLabel: string; intent: string };
}

export function attemptsFile(repository: Repository): StateFile<FixAttemptLog> {
  return new StateFile<FixAttemptLog>(branchFile(repository, "fix.json"), {
    version: 1,
    attempts: [],
    lifts: 0,
  });
}

export function forgetAttempts(repository: Repository): void {
  removeState(attemptsFile(repository).path);
}
