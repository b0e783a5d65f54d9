import { isAlive } from "../../core/mutation/mutant.ts";
import { withoutSteps } from "../../testing/runners/runner.ts";
import { describeSuite } from "../../testing/suites/suite.ts";
import { baselineErrorIn } from "./baseline.ts";
import { CANNOT_CONFINE, canConfine, RefusedTests } from "./confinement.ts";
import { EarlierKills } from "./earlier-kills.ts";
import type { MutantQueue } from "./mutant-queue.ts";
import { isGreen } from "./run-outcome.ts";
import { MutantScheduler } from "./scheduler.ts";
import { tryInWorkers } from "./strategies/workers/index.ts";
import { type BatchResult, BudgetEndedError, type MutationJob, UnusableSuiteError } from "./strategy.ts";

/** Puts mutants to one suite: to its worker strategy first, and through the scheduler for the rest. */
export class SuiteMutationRun {
  readonly job: MutationJob;
  /** Why the suite takes no more mutants. */
  stop: UnusableSuiteError | BudgetEndedError | undefined;
  /** Why the worker strategy left mutants undecided. */
  readonly fallbackReasons = new Set<string>();
  readonly #refused: RefusedTests;
  #scheduler: MutantScheduler | undefined;
  #wasUnhindered = false;

  constructor(job: MutationJob) {
    // An old complaint of a linter in the test script does not matter, since mutants run without it.
    this.job = { ...job, baseline: job.baseline && withoutSteps(job.baseline) };
    this.stop = this.job.baseline && baselineErrorIn(this.job.baseline, job);
    this.#refused = new RefusedTests(this.job);
  }

  async runRound(round: MutantQueue): Promise<void> {
    const earlier = await EarlierKills.open(this.job);
    await earlier?.recallInto(round);
    if (round.pending().length === 0) return;
    await this.#untilStopped(() => this.#decide(round));
    await this.#untilStopped(() => this.#withdrawUnfairResults(round));
    await this.job.order.save();
    if (!(this.stop instanceof UnusableSuiteError)) await earlier?.save(round);
  }

  async #untilStopped(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!(error instanceof UnusableSuiteError || error instanceof BudgetEndedError)) throw error;
      this.stop ??= error;
    }
  }

  async #decide(round: MutantQueue): Promise<void> {
    const { suite, texts } = this.job;
    if (!(await canConfine([...texts.keys()], [suite.script, ...Object.values(suite.scripts)]))) {
      throw new UnusableSuiteError(
        "lack",
        `The mutants for ${describeSuite(suite)} were left out: ${CANNOT_CONFINE}`,
      );
    }
    this.#checkTime();
    const { coveredBy, fallbackReasons, wasUnhindered = false } = await tryInWorkers(this.job, round);
    this.#wasUnhindered = wasUnhindered && round.pending().length === 0;
    if (round.pending().length === 0) return;
    for (const reason of fallbackReasons) this.fallbackReasons.add(reason);
    this.#checkTime();
    this.#scheduler ??= await MutantScheduler.open(this.job);
    try {
      await this.#scheduler.run(round, coveredBy);
    } catch (error) {
      const isRed =
        error instanceof UnusableSuiteError && error.kind === "baseline" && !this.#scheduler.hasPassed;
      if (!isRed || !isGreen(await this.#refused.runFree())) throw error;
      await this.#scheduleWithoutRefused(round, coveredBy);
    }
  }

  /** The suite passes when free, and failed confined. It may only have lacked a download, which it now has. */
  async #scheduleWithoutRefused(round: MutantQueue, coveredBy: BatchResult["coveredBy"]): Promise<void> {
    const testFiles = isGreen(await this.#refused.runConfined())
      ? this.job.testFiles
      : await this.#refused.unaffectedFiles();
    if (testFiles?.length === 0) throw await this.#refused.describe();
    this.#scheduler = await MutantScheduler.open({ ...this.job, testFiles });
    try {
      await this.#scheduler.run(round, coveredBy);
    } catch (error) {
      const isStillRefused = testFiles && error instanceof UnusableSuiteError && !this.#scheduler.hasPassed;
      throw isStillRefused ? await this.#refused.describe() : error;
    }
  }

  /** A mutant has not survived if a test that confinement kept from running might have killed it. */
  async #withdrawUnfairResults(round: MutantQueue): Promise<void> {
    if (this.#wasUnhindered) return;
    const living = round.decided().filter(({ result }) => isAlive(result));
    const reached = await this.#refused.reachedAmong([...new Set(living.map(({ mutant }) => mutant.file))]);
    if (reached.length === 0) return;
    for (const { mutant } of living) if (reached.includes(mutant.file)) round.withdraw(mutant);
    throw await this.#refused.describe();
  }

  #checkTime(): void {
    if (performance.now() >= this.job.deadline) throw new BudgetEndedError();
  }
}
