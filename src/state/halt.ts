import type { ReviewOutcome } from "../core/review/cycles.ts";

/** Whether work on a branch must wait for a person. */
export interface HaltState {
  version: 1;
  /** Why, for as long as it must. */
  halted?: string;
  /** The versions of the code that were blocked since the last clean review. */
  blocked: string[];
  lifted: { at: string; why: string }[];
}

export const NO_HALT: HaltState = { version: 1, blocked: [], lifted: [] };

const MOST_BLOCKED = 3;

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
