import { type PastReview, withoutCleanCycles } from "../core/review/rounds.ts";
import type { TrackedClaim } from "../core/review/tracking.ts";
import { branchFile } from "../platform/git/branch.ts";
import type { Repository } from "../platform/git/repository.ts";
import { StateFile } from "../platform/state-file.ts";
import { findState } from "../platform/state-paths.ts";

/** A branch's past reviews, the latest first, and the claims that blocked them. */
export interface ReviewHistory {
  version: 1;
  history: PastReview[];
  tracked: TrackedClaim[];
}

export function reviewHistoryFile(repository: Repository): StateFile<ReviewHistory> {
  const initial: ReviewHistory = { version: 1, history: [], tracked: [] };
  return new StateFile(branchFile(repository, "review.json"), initial);
}

/** Makes the next review run all of its cycles. */
export async function resetCleanCycles(repository: Repository): Promise<void> {
  const file = reviewHistoryFile(repository);
  if (!findState(file.path)) return;
  await file.update((state) => ({ ...state, history: withoutCleanCycles(state.history) }));
}
