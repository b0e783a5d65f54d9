// The cycle machine: which passes come next, and when a review is over.
import type { Profile } from "../gates.ts";

/** The worst that a stage found: nothing that blocks, a P2 or its equal, or a P0 or P1. */
export type ReviewOutcome = "clean" | "minor" | "major" | "undecided";

export interface CycleSchedule<Pass> {
  /** One cycle. The passes of a stage run side by side. */
  stages: Pass[][];
  cycles: number;
}

export interface CyclePosition {
  cleanCycles: number;
  stage: number;
  isOver: boolean;
}

const STRICT_CYCLES = 3;

export function scheduleOf<Pass>(
  profile: Profile,
  passes: readonly Pass[],
  fewestCycles = 1,
): CycleSchedule<Pass> {
  if (profile !== "strict") return { stages: [[...passes]], cycles: fewestCycles };
  return { stages: passes.map((pass) => [pass]), cycles: Math.max(STRICT_CYCLES, fewestCycles) };
}

/** However many cycles an edit has kept, the edited code gets one of its own. */
export function startOf({ cycles }: CycleSchedule<unknown>, keptCycles: number): CyclePosition {
  return { cleanCycles: Math.min(keptCycles, cycles - 1), stage: 0, isOver: false };
}

export function advance(
  schedule: CycleSchedule<unknown>,
  position: CyclePosition,
  outcome: ReviewOutcome,
): CyclePosition {
  if (outcome === "major") return { cleanCycles: 0, stage: 0, isOver: true };
  if (outcome !== "clean") return { ...position, isOver: true };
  if (position.stage + 1 < schedule.stages.length) return { ...position, stage: position.stage + 1 };
  const cleanCycles = position.cleanCycles + 1;
  return { cleanCycles, stage: 0, isOver: cleanCycles >= schedule.cycles };
}
