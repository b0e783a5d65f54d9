import fs from "node:fs";
import { UsageError } from "../core/errors.ts";
import { type PastReview, withoutCleanCycles } from "../core/review/rounds.ts";
import type { TrackedClaim } from "../core/review/tracking.ts";
import { branchFile } from "../platform/git/branch.ts";
import { Repository } from "../platform/git/repository.ts";
import { StateFile } from "../platform/state-file.ts";
import { type HaltState, liftHalt, NO_HALT } from "./halt.ts";

export interface ReviewHistory {
  version: 1;
  history: PastReview[];
  tracked: TrackedClaim[];
}

export function reviewHistoryFile(repository: Repository): StateFile<ReviewHistory> {
  const initial: ReviewHistory = { version: 1, history: [], tracked: [] };
  return new StateFile(branchFile(repository, "review.json"), initial);
}

/** Apart from the rest, so that a hook can read it cheaply. */
export function haltFile(repository: Repository): StateFile<HaltState> {
  return new StateFile(branchFile(repository, "halt.json"), NO_HALT);
}

export async function resetCleanCycles(repository: Repository): Promise<void> {
  const file = reviewHistoryFile(repository);
  if (!fs.existsSync(file.path)) return;
  await file.update((state) => ({ ...state, history: withoutCleanCycles(state.history) }));
}

/** Lets the current branch's halted review go on. Open findings stay open. `lifted` is false if it was not halted. */
export async function unblock({
  cwd = ".",
  why,
}: {
  cwd?: string;
  why: string;
}): Promise<{ lifted: boolean }> {
  // A caller in plain JavaScript may leave it out.
  const reason = why?.trim();
  if (!reason) throw new UsageError("Lifting a halt needs a reason.", "Say what was decided, with --why.");
  const file = haltFile(await Repository.open(cwd));
  if (!file.read().halted) return { lifted: false };
  await file.update((halt) => liftHalt(halt, reason, new Date().toISOString()));
  return { lifted: true };
}
