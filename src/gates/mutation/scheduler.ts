import { availableParallelism } from "node:os";
import { isAlive, type Mutant, type MutantResult } from "../../core/mutation/mutant.ts";
import { count } from "../../core/text.ts";
import type { TestSession } from "../../testing/session.ts";
import { withoutCheckers } from "../../testing/suites/checkers.ts";
import { runnerOf } from "../../testing/suites/find.ts";
import { openConfined } from "./confinement.ts";
import { ControlRuns, DirtyWorkspaceError, inEach, type MutantRunners } from "./control-runs.ts";
import type { MutantQueue } from "./mutant-queue.ts";
import { MutantTrials } from "./mutant-trials.ts";
import { MutantResultCache } from "./result-cache.ts";
import { editStrategy } from "./strategies/edit.ts";
import {
  type BatchResult,
  BudgetEndedError,
  type MutantRunner,
  type MutationJob,
  type MutationStrategy,
  UnusableSuiteError,
} from "./strategy.ts";

/** The first that supports a suite is used. */
const STRATEGIES: readonly MutationStrategy[] = [editStrategy];
const MAX_WORKSPACES = 8;

/** Tries mutants one run at a time, in a workspace for each core, between control runs. */
export class MutantScheduler {
  readonly #job: MutationJob;
  readonly #control: ControlRuns;
  #cache: MutantResultCache | undefined;
  #trials: MutantTrials | undefined;

  private constructor(job: MutationJob) {
    this.#job = job;
    this.#control = new ControlRuns(job);
  }

  /** Leaves out of the job's suite what could not kill its mutants. */
  static async open(job: MutationJob): Promise<MutantScheduler> {
    const { change, context, texts } = job;
    const suite = withoutCheckers(job.suite);
    const runner = runnerOf(suite);
    if (!runner?.narrow) return new MutantScheduler({ ...job, suite });
    await using session = await context.tests.open(change.tree, suite);
    return new MutantScheduler({ ...job, suite: await runner.narrow(suite, texts, session.workspace) });
  }

  /** Whether the suite has passed here at all. */
  get hasPassed(): boolean {
    return this.#control.latest !== undefined;
  }

  /** Where it is known which test files could kill the mutants, even the control runs take only those. */
  async run(round: MutantQueue, known: BatchResult["coveredBy"]): Promise<void> {
    const isUsable = (file: string): boolean => this.#job.testFiles?.includes(file) ?? true;
    const coveredBy = new Map([...(known ?? [])].map(([id, files]) => [id, files.filter(isUsable)]));
    const mutants = round.pending().flat();
    const testFiles = [...new Set(mutants.flatMap(({ id }) => coveredBy.get(id) ?? []))].sort();
    if (testFiles.length > 0 && mutants.every(({ id }) => coveredBy.has(id))) {
      try {
        return await new MutantScheduler({ ...this.#job, testFiles }).#run(round, coveredBy);
      } catch (error) {
        // These files may need the others. If the fault is the suite's, it will show again.
        if (!(error instanceof UnusableSuiteError)) throw error;
      }
    }
    await this.#run(round, coveredBy);
  }

  async #run(round: MutantQueue, coveredBy: BatchResult["coveredBy"]): Promise<void> {
    const most = this.#control.needsIsolation ? 1 : Math.min(availableParallelism(), MAX_WORKSPACES);
    await this.#withRunners(round, Math.min(round.pending().length, most), async (runners, session) => {
      this.#cache ??= await this.#establish(runners, session);
      await this.#cache.recallInto(round);
      const queue = await this.#decide(round, coveredBy, runners).catch((error) => {
        if (!(error instanceof DirtyWorkspaceError)) throw error;
        this.#control.needsIsolation = true;
        this.#trials = undefined;
        return this.#decide(round, coveredBy, runners);
      });
      for (const [mutant, result] of queue.results) round.record(mutant, result);
      await this.#cache.add(queue.results);
      if (queue.stop) throw queue.stop;
    });
  }

  /** Lends `use` several runners at once, and the session of the first. */
  async #withRunners(
    round: MutantQueue,
    amount: number,
    use: (runners: MutantRunners, first: TestSession) => Promise<void>,
    prepared: readonly MutantRunner[] = [],
  ): Promise<void> {
    const { suite } = this.#job;
    const strategy = STRATEGIES.find((each) => each.supports(suite)) ?? editStrategy;
    await using session = await openConfined(this.#job);
    const runners: MutantRunners = [
      await strategy.prepare(this.#job, session, round.pending().flat()),
      ...prepared,
    ];
    await (runners.length < amount ? this.#withRunners(round, amount, use, runners) : use(runners, session));
  }

  async #establish(runners: MutantRunners, session: TestSession): Promise<MutantResultCache> {
    this.#job.context.progress(`running ${session.command} without mutants`);
    await this.#control.establish(runners);
    return new MutantResultCache(this.#job, session.workspace.inputs());
  }

  /** Returns only once the suite has proved green again after the mutants. */
  async #decide(
    round: MutantQueue,
    coveredBy: SharedWork["coveredBy"],
    runners: MutantRunners,
  ): Promise<SharedWork> {
    const [job, control] = [this.#job, this.#control];
    this.#trials ??= new MutantTrials(job, control, await job.order.selectorFor(control.latest));
    const trials = this.#trials;
    const queue: SharedWork = {
      lines: round.pending(),
      exhaustive: round.exhaustive,
      coveredBy,
      results: new Map(),
    };
    const used = control.needsIsolation ? [runners[0]] : runners;
    do {
      await inEach(used, (runner) => this.#drain(queue, trials, runner, runner === runners[0]));
      await this.#drain(queue, trials, runners[0], true);
      for (const mutant of trials.unsteady.takeDoubtedKills())
        if (queue.results.delete(mutant)) queue.lines.push([mutant]);
    } while (queue.lines.length > 0 && !queue.stop);
    if (queue.stop && !(queue.stop instanceof BudgetEndedError)) throw queue.stop;
    // In each workspace, since what one mutant left behind there may have killed the next.
    if (queue.results.size > 0) await this.#recheck(used);
    return queue;
  }

  async #drain(
    queue: SharedWork,
    trials: MutantTrials,
    runner: MutantRunner,
    isFirst: boolean,
  ): Promise<void> {
    while (!queue.stop && (isFirst || !this.#control.needsIsolation)) {
      const [mutant, ...rest] = queue.lines.shift() ?? [];
      if (!mutant) return;
      const left = count(queue.lines.length + 1, "line");
      this.#job.context.progress(`breaking ${mutant.file}:${mutant.line} (${left} left)`);
      try {
        const result = await trials.decide(mutant, runner, queue.coveredBy?.get(mutant.id));
        if (!result) {
          queue.lines.unshift([mutant, ...rest]);
          return;
        }
        queue.results.set(mutant, result);
        // To the back, so that each line's most telling mutant is tried before the budget goes on any line's second.
        if (rest.length > 0 && (queue.exhaustive || !isAlive(result))) queue.lines.push(rest);
      } catch (error) {
        if (!queue.stop || queue.stop instanceof BudgetEndedError) queue.stop = error;
      }
    }
  }

  async #recheck(runners: readonly MutantRunner[]): Promise<void> {
    if (!this.#control.needsIsolation) await inEach(runners, (runner) => this.#control.recheck(runner));
    else for (const runner of runners) await this.#control.recheck(runner);
  }
}

/** The work that the runners share. */
interface SharedWork {
  lines: Mutant[][];
  exhaustive: boolean;
  coveredBy: BatchResult["coveredBy"];
  results: Map<Mutant, MutantResult>;
  /** The error that ended the work early. */
  stop?: unknown;
}
