// When repairing must stop. Everything here comes from trees and verdicts, and nothing from the builder's word.
import { groupBy, sumOf } from "./lists.ts";

/** A file that differs between the trees before and after an attempt. A side without a blob has no such file. */
export interface RepairEdit {
  path: string;
  before?: string;
  after?: string;
}

export interface RepairAttempt {
  edits: RepairEdit[];
  /** The paths, among `edits`, that lie outside the change's scope. */
  unrelated: string[];
  /** The gates that failed on the tree that it left. */
  failed: string[];
}

const POINTS = { reverted: 15, wide: 5, unrelated: 20, late: 1 };
const WIDE_FROM_FILES = 3;
const LATE_AFTER_ATTEMPTS = 10;
const HIGHEST_RISK = 20;
const HALT_AT = { attempts: 30, failuresOfOneGate: 3 };

export function riskOf(attempts: readonly RepairAttempt[]): number {
  return sumOf(
    [...attempts.entries()],
    ([index, attempt]) =>
      POINTS.reverted * Number(isReverted(attempt, attempts.slice(index + 1))) +
      POINTS.wide * Number(attempt.edits.length >= WIDE_FROM_FILES) +
      POINTS.unrelated * Number(attempt.unrelated.length > 0) +
      POINTS.late * Number(index >= LATE_AFTER_ATTEMPTS),
  );
}

/** Why no further attempt may be made, if none may. */
export function reasonToHalt(attempts: readonly RepairAttempt[]): string | undefined {
  const risk = riskOf(attempts);
  if (risk > HIGHEST_RISK) return `the risk of the fixes is ${risk}, above ${HIGHEST_RISK}`;
  if (attempts.length >= HALT_AT.attempts) return `${attempts.length} fixes were tried`;
  const failures = attempts.flatMap(({ failed }) => failed);
  for (const [gate, { length }] of groupBy(failures, (name) => name)) {
    if (length >= HALT_AT.failuresOfOneGate) return `${gate} still failed after ${length} fixes`;
  }
  return undefined;
}

/** Each file that it edited was later seen as it had been: undone by a later attempt, or by a person before one. */
function isReverted({ edits }: RepairAttempt, later: readonly RepairAttempt[]): boolean {
  const laterEdits = later.flatMap((attempt) => attempt.edits);
  const isUndone = ({ path, before }: RepairEdit): boolean =>
    laterEdits.some((edit) => edit.path === path && (edit.before === before || edit.after === before));
  return edits.length > 0 && edits.every(isUndone);
}
