import { count } from "../../../../core/text.ts";
import type { MutantBatch } from "../../strategy.ts";

const EVERY_MS = 1000;

/** Tells how many mutants are decided while `work` lasts. It asks, since other processes may do the deciding. */
export async function withProgress<T>(
  job: MutantBatch,
  decided: () => number,
  work: () => Promise<T>,
): Promise<T> {
  const all = count(job.lines.flat().length, "mutant");
  let told: number | undefined;
  const tell = (): void => {
    const now = decided();
    if (now !== told) job.context.progress(`breaking lines (${now} of ${all} decided)`);
    told = now;
  };
  tell();
  const timer = setInterval(() => {
    try {
      tell();
    } catch {
      // From here it would end the process. The last count meets the same error.
    }
  }, EVERY_MS);
  try {
    const result = await work();
    tell();
    return result;
  } finally {
    clearInterval(timer);
  }
}
