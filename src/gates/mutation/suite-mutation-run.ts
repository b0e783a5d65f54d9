import { baselineErrorIn } from "./baseline.ts";
import { BudgetEndedError, type MutationJob, UnusableSuiteError } from "./job.ts";
import type { MutantQueue } from "./mutant-queue.ts";
import type { MutantScheduler } from "./scheduler.ts";
import { tryFastPath } from "./shortcut.ts";

/** Puts mutants to one suite: by its fast path first, and by the general path for the rest. */
export class SuiteMutationRun {
  readonly job: MutationJob;
  /** Why the suite takes no more mutants. */
  stop: UnusableSuiteError | BudgetEndedError | undefined;
  /** Why the fast path left mutants to the general one. */
  readonly fallbackReasons = new Set<string>();
  #general: MutantScheduler | undefined;

  constructor(job: MutationJob) {
    this.job = job;
    this.stop = job.baseline && baselineErrorIn(job.baseline, job);
  }

  async runRound(round: MutantQueue): Promise<void> {
    try {
      this.#checkTime();
      const { coveredBy, fallbackReasons: doubts } = await tryFastPath(this.job, round);
      if (round.pending().length === 0) return;
      for (const doubt of doubts) this.fallbackReasons.add(doubt);
      this.#checkTime();
      this.#general ??= await (await import("./scheduler.ts")).MutantScheduler.open(this.job);
      await this.#general.run(round, coveredBy);
    } catch (error) {
      if (!(error instanceof UnusableSuiteError || error instanceof BudgetEndedError)) throw error;
      this.stop = error;
    }
  }

  #checkTime(): void {
    if (performance.now() >= this.job.deadline) throw new BudgetEndedError();
  }
}
