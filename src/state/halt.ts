// The agent hooks read a halt on every edit, so this file must import nothing that is slow to load.
import type { ReviewOutcome } from "../core/review/cycles.ts";
import { branchFile } from "../platform/git/branch.ts";
import type { Repository } from "../platform/git/repository.ts";
import { StateFile } from "../platform/state-file.ts";

/** Whether work on a branch must wait for a person. */
export interface HaltState {
  version: 1;
  /** The reason for the halt. It is absent while work may go on. */
  halted?: string;
  /** The versions of the code that were blocked since the last clean review. */
  blocked: string[];
  lifted: { at: string; why: string }[];
}

export const NO_HALT: HaltState = { version: 1, blocked: [], lifted: [] };

const MOST_BLOCKED = 3;

export function haltFile(worktree: Pick<Repository, "gitDir" | "stateDir">): StateFile<HaltState> {
  return new StateFile(branchFile(worktree, "halt.json"), NO_HALT);
}

/** Halts the branch once too many different versions of its code have been blocked in a row. */
export function haltAfterReview(halt: HaltState, code: string, outcome: ReviewOutcome): HaltState {
  if (halt.halted || outcome === "undecided") return halt;
  if (outcome === "clean") return { ...halt, blocked: [] };
  const blocked = [...new Set([...halt.blocked, code])];
  if (blocked.length < MOST_BLOCKED) return { ...halt, blocked };
  return { ...halt, blocked, halted: `${MOST_BLOCKED} versions of the change in a row were blocked` };
}

export function liftHalt({ lifted }: HaltState, why: string, at: string): HaltState {
  return { ...NO_HALT, lifted: [...lifted, { at, why }] };
}
