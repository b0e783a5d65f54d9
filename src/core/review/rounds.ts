// What an edit keeps of the review before it.
import type { ReviewOutcome } from "./cycles.ts";

/** A change as the review sees it. Documentation is no part of it. */
export interface ReviewSubject {
  /** Differs whenever `files` does. */
  code: string;
  /** The profile, and whether the review is deep. */
  depth: string;
  /** Both versions of each changed file, by path. */
  files: Record<string, string>;
}

/** Where the review of a subject begins. */
export interface RoundStart {
  round: number;
  keptCycles: number;
  /** The files of the findings that led to this round. */
  named: string[];
}

export interface PastReview extends ReviewSubject, RoundStart {
  outcome: ReviewOutcome;
  cleanCycles: number;
  /** The files of its own findings. */
  found: string[];
}

const HISTORY_LENGTH = 12;
const FIRST_ROUND: RoundStart = { round: 1, keptCycles: 0, named: [] };

/** `history` has the latest review first. A subject that was reviewed before begins where it did then. */
export function roundStartOf(
  subject: ReviewSubject,
  history: readonly PastReview[],
  isTest: (path: string) => boolean,
): RoundStart {
  const same = history.find((past) => isSame(past, subject));
  if (same) return { round: same.round, keptCycles: same.keptCycles, named: same.named };

  const [last] = history;
  if (last?.depth !== subject.depth) return FIRST_ROUND;
  const wasBlocked = last.outcome === "minor" || last.outcome === "major";
  if (!wasBlocked && last.round === 1) return FIRST_ROUND;

  const paths = Object.keys({ ...last.files, ...subject.files });
  const edited = paths.filter((path) => last.files[path] !== subject.files[path] && !isTest(path));
  const named = [...new Set([...last.named, ...last.found])];
  if (!edited.every((path) => named.includes(path))) return FIRST_ROUND;
  const keeps = last.outcome === "minor" && edited.every((path) => last.found.includes(path));
  return { round: last.round + 1, keptCycles: keeps ? last.cleanCycles : 0, named };
}

export function withReview(history: readonly PastReview[], review: PastReview): PastReview[] {
  return [review, ...history.filter((past) => !isSame(past, review))].slice(0, HISTORY_LENGTH);
}

export function withoutCleanCycles(history: readonly PastReview[]): PastReview[] {
  return history.map((past, index) => (index === 0 ? { ...past, keptCycles: 0, cleanCycles: 0 } : past));
}

function isSame(a: ReviewSubject, b: ReviewSubject): boolean {
  return a.code === b.code && a.depth === b.depth;
}
