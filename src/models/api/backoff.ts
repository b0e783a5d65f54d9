import type { ApiFault, ApiFaultKind } from "./fault.ts";

/** How often a call may fail in each way that can pass. Any other fault ends it at once. */
const ATTEMPTS: Partial<Record<ApiFaultKind, number>> = { "rate-limit": 7, unavailable: 4, timeout: 2 };

/** Doubled each time. The waits for a rate limit add up to a minute, the usual length of its window. */
const FIRST_WAIT_MS = 1000;
const LONGEST_BACKOFF_MS = 30_000;

/** Past this, a person would rather be told than kept waiting. */
const LONGEST_REQUESTED_WAIT_MS = 120_000;

/** The wait before the next attempt, given this fault and those before it; undefined to give up. */
export function nextWaitMs(fault: ApiFault, earlier: readonly ApiFault[]): number | undefined {
  const repeats = earlier.filter(({ kind }) => kind === fault.kind).length;
  if (repeats + 1 >= (ATTEMPTS[fault.kind] ?? 1)) return undefined;
  if (fault.waitMs !== undefined) return fault.waitMs <= LONGEST_REQUESTED_WAIT_MS ? fault.waitMs : undefined;
  // The jitter keeps calls that failed together from returning together.
  const jitter = 1 + Math.random() / 4;
  return Math.min(FIRST_WAIT_MS * 2 ** repeats * jitter, LONGEST_BACKOFF_MS);
}
