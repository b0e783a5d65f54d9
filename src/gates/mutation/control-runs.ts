import { describeSuite } from "../../testing/suites/suite.ts";
import { baselineErrorIn, failsOnCommentEdit, flakySuite } from "./baseline.ts";
import { BudgetEndedError, type MutationJob, UnusableSuiteError } from "./job.ts";
import { harmlessEdits } from "./strategies/edit/control-edits.ts";
import {
  type EditedRun,
  type EditSession,
  type EditSessions,
  inEach,
  type TimedRun,
} from "./strategies/edit/index.ts";
import { isGreen, showsContention } from "./strategies/edit/outcome.ts";

const SLOWDOWN = 3;
const SLACK_MS = 4000;

/** The longest that a mutant may take where the unbroken code takes `ms`. */
export function mutantTimeoutMs(ms: number): number {
  return SLOWDOWN * ms + SLACK_MS;
}

/** What earlier runs left in a workspace makes the suite fail there, so no kill in it can be trusted. */
export class DirtyWorkspaceError extends Error {}

/** Runs a suite without mutants, to learn whether its word on them can be trusted. */
export class ControlRuns {
  /** The latest green run of the whole suite. */
  latest: TimedRun | undefined;
  /** The tests disturb each other, so they run in one lane, from a clean copy each time. */
  needsIsolation = false;
  readonly #job: MutationJob;

  constructor(job: MutationJob) {
    this.#job = job;
  }

  /** Throws unless the suite is green, and stays so under a harmless edit. */
  async establish(lanes: EditSessions): Promise<void> {
    const [first] = lanes;
    const { baseline, controlRuns, texts } = this.#job;
    for (let done = baseline ? 1 : 0; done < controlRuns; done++) {
      const run = await this.#unbroken(first, { afresh: done > 0 });
      const obstacle = baselineErrorIn(run, this.#job);
      if (obstacle) throw done > 0 && run.end === "exited" ? flakySuite(run, this.#job) : obstacle;
    }
    // In all lanes at once, as the mutants will be.
    const edits = harmlessEdits(texts);
    const runs = await inEach(lanes, (lane) => this.#unbroken(lane, { edits }));
    const failure = runs.find((run) => !isGreen(run));
    if (!failure) return;

    await this.#insistOnGreen(first, true);
    if (!isGreen(await this.#unbroken(first, { edits, afresh: true }))) throw failsOnCommentEdit(this.#job);
    // Runs that disturb each other do so again. Chance seldom does.
    const again = await inEach(lanes, (lane) => this.#unbroken(lane, { edits }));
    if (again.every(isGreen) && !showsContention(failure)) throw flakySuite(failure, this.#job);
    this.needsIsolation = true;
  }

  /** Throws if the suite, which was green, no longer is. The budget keeps time back for this. */
  async recheck(lane: EditSession): Promise<TimedRun> {
    if (this.needsIsolation) return this.#insistOnGreen(lane, true);
    try {
      return await this.#insistOnGreen(lane, false);
    } catch (error) {
      if (!(error instanceof UnusableSuiteError) || isGreen(await this.attempt(lane, {}))) throw error;
      await this.#insistOnGreen(lane, true);
      throw new DirtyWorkspaceError();
    }
  }

  /** Runs for as long as `limitMs` and the budget allow. */
  async attempt(
    lane: EditSession,
    attempt: Omit<EditedRun, "timeoutMs">,
    limitMs = this.#timeoutMs(),
  ): Promise<TimedRun> {
    const leftMs = this.#job.deadline - performance.now() - (this.latest?.ms ?? 0);
    if (leftMs <= 0) throw new BudgetEndedError();
    const afresh = attempt.afresh || this.needsIsolation;
    const run = await lane.run({ ...attempt, afresh, timeoutMs: Math.min(limitMs, leftMs) });
    if (run.end === "timed-out" && leftMs < limitMs) {
      const remark = `${describeSuite(this.#job.suite)} did not end once in that time: is it in watch mode?`;
      throw new BudgetEndedError(this.latest || this.#job.baseline ? undefined : remark);
    }
    return run;
  }

  async #insistOnGreen(lane: EditSession, afresh: boolean): Promise<TimedRun> {
    const run = await lane.run({ timeoutMs: this.#timeoutMs(), afresh });
    if (!isGreen(run)) throw flakySuite(run, this.#job);
    this.latest = run;
    return run;
  }

  async #unbroken(lane: EditSession, attempt: Omit<EditedRun, "timeoutMs">): Promise<TimedRun> {
    const run = await this.attempt(lane, attempt);
    if (isGreen(run)) this.latest = run;
    return run;
  }

  #timeoutMs(): number {
    return this.#job.context.config.test.timeout * 1000;
  }
}
