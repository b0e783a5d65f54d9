import fs from "node:fs";
import { UsageError } from "../../core/errors.ts";
import { type Halt, lift, NO_HALT } from "../../core/review/halt.ts";
import { afterSetback, type PastReview } from "../../core/review/rounds.ts";
import type { Tracked } from "../../core/review/tracking.ts";
import { branchFile } from "../../platform/git/branch.ts";
import { Repository } from "../../platform/git/repository.ts";
import { StateFile } from "../../platform/state-file.ts";

export interface ReviewState {
  version: 1;
  history: PastReview[];
  tracked: Tracked[];
}

export function reviewFile(repository: Repository): StateFile<ReviewState> {
  const initial: ReviewState = { version: 1, history: [], tracked: [] };
  return new StateFile(branchFile(repository, "review.json"), initial);
}

/** Apart from the rest, so that a hook can read it cheaply. */
export function haltFile(repository: Repository): StateFile<Halt> {
  return new StateFile(branchFile(repository, "halt.json"), NO_HALT);
}

export async function noteSetback(repository: Repository): Promise<void> {
  const file = reviewFile(repository);
  if (!fs.existsSync(file.path)) return;
  await file.update((state) => ({ ...state, history: afterSetback(state.history) }));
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
  await file.update((halt) => lift(halt, reason, new Date().toISOString()));
  return { lifted: true };
}
