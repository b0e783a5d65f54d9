import { baselineErrorIn } from "./baseline.ts";
import type { MutantQueue } from "./mutant-queue.ts";
import type { MutantScheduler } from "./scheduler.ts";
import { tryInWorkers } from "./strategies/workers/index.ts";
import { BudgetEndedError, type MutationJob, UnusableSuiteError } from "./strategy.ts";

/** Puts mutants to one suite: to its worker strategy first, and through the scheduler for the rest. */
export class SuiteMutationRun {
  readonly job: MutationJob;
  /** Why the suite takes no more mutants. */
  stop: UnusableSuiteError | BudgetEndedError | undefined;
  /** Why the worker strategy left mutants undecided. */
  readonly fallbackReasons = new Set<string>();
  #scheduler: MutantScheduler | undefined;

  constructor(job: MutationJob) {
    this.job = job;
    this.stop = job.baseline && baselineErrorIn(job.baseline, job);
  }

  async runRound(round: MutantQueue): Promise<void> {
    try {
      this.#checkTime();
      const { coveredBy, fallbackReasons } = await tryInWorkers(this.job, round);
      if (round.pending().length === 0) return;
      for (const reason of fallbackReasons) this.fallbackReasons.add(reason);
      this.#checkTime();
      this.#scheduler ??= await (await import("./scheduler.ts")).MutantScheduler.open(this.job);
      await this.#scheduler.run(round, coveredBy);
    } catch (error) {
      if (!(error instanceof UnusableSuiteError || error instanceof BudgetEndedError)) throw error;
      this.stop = error;
    } finally {
      await this.job.order.save();
    }
  }

  #checkTime(): void {
    if (performance.now() >= this.job.deadline) throw new BudgetEndedError();
  }
}
