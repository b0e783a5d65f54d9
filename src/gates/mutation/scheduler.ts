import { availableParallelism } from "node:os";
import { isAlive, type Mutant, type MutantResult } from "../../core/mutation/mutant.ts";
import { count } from "../../core/text.ts";
import { goTest } from "../../testing/runners/go.ts";
import { narrowToAffectedPackages } from "../../testing/runners/go-packages.ts";
import { dropUnneededRaceFlag } from "../../testing/runners/go-race.ts";
import { withoutCheckers } from "./checkers.ts";
import { ControlRuns, DirtyWorkspaceError } from "./control-runs.ts";
import { BudgetEndedError, type MutationJob } from "./job.ts";
import type { MutantQueue } from "./mutant-queue.ts";
import { MutantTrials } from "./mutant-trials.ts";
import { MutantResultCache } from "./result-cache.ts";
import { type EditSession, type EditSessions, inEach, withLanes } from "./strategies/edit/index.ts";
import { Killers } from "./strategies/edit/killers.ts";
import type { BatchResult } from "./strategy.ts";

const MOST_LANES = 8;

/** Tries mutants against any test command, one edit and one run at a time in a workspace for each core. */
export class MutantScheduler {
  readonly #job: MutationJob;
  readonly #control: ControlRuns;
  #memory: MutantResultCache | undefined;
  #trials: MutantTrials | undefined;

  private constructor(job: MutationJob) {
    this.#job = job;
    this.#control = new ControlRuns(job);
  }

  /** Leaves out of the job's suite what could not kill its mutants. */
  static async open(job: MutationJob): Promise<MutantScheduler> {
    const { change, context, texts } = job;
    const suite = dropUnneededRaceFlag(texts.values(), withoutCheckers(job.suite));
    if (suite.origin !== goTest.name) return new MutantScheduler({ ...job, suite });
    const narrowed = await context.withWorkspace(change.tree, (workspace) =>
      narrowToAffectedPackages([...texts.keys()], suite, workspace),
    );
    return new MutantScheduler({ ...job, suite: narrowed });
  }

  async run(round: MutantQueue, coveredBy: BatchResult["coveredBy"]): Promise<void> {
    const most = this.#control.needsIsolation ? 1 : Math.min(availableParallelism(), MOST_LANES);
    await withLanes(this.#job, Math.min(round.pending().length, most), async (lanes) => {
      this.#memory ??= await this.#establish(lanes);
      await this.#memory.recallInto(round);
      const queue = await this.#decide(round, coveredBy, lanes).catch((error) => {
        if (!(error instanceof DirtyWorkspaceError)) throw error;
        this.#control.needsIsolation = true;
        this.#trials = undefined;
        return this.#decide(round, coveredBy, lanes);
      });
      for (const [mutant, fate] of queue.fates) round.record(mutant, fate);
      await Promise.all([this.#memory.add(queue.fates), this.#trials?.killers.remember()]);
      if (queue.stop) throw queue.stop;
    });
  }

  async #establish(lanes: EditSessions): Promise<MutantResultCache> {
    this.#job.context.progress(`running ${lanes[0].title()} without mutants`);
    await this.#control.establish(lanes);
    return new MutantResultCache(this.#job, lanes[0].inputs());
  }

  /** Returns only once the suite has proved green again after the mutants. */
  async #decide(round: MutantQueue, coveredBy: Queue["coveredBy"], lanes: EditSessions): Promise<Queue> {
    const [job, control] = [this.#job, this.#control];
    this.#trials ??= new MutantTrials(job, control, await Killers.recall(job, control.latest));
    const trials = this.#trials;
    const queue: Queue = {
      lines: round.pending(),
      exhaustive: round.exhaustive,
      coveredBy,
      fates: new Map(),
    };
    const used = control.needsIsolation ? [lanes[0]] : lanes;
    await inEach(used, (lane) => this.#drain(queue, trials, lane, lane === lanes[0]));
    await this.#drain(queue, trials, lanes[0], true);
    if (queue.stop && !(queue.stop instanceof BudgetEndedError)) throw queue.stop;
    // In each lane, since what one mutant left behind there may have killed the next.
    if (queue.fates.size > 0) await this.#recheck(used);
    return queue;
  }

  async #drain(queue: Queue, trials: MutantTrials, lane: EditSession, isFirst: boolean): Promise<void> {
    while (!queue.stop && (isFirst || !this.#control.needsIsolation)) {
      const [mutant, ...rest] = queue.lines.shift() ?? [];
      if (!mutant) return;
      const left = count(queue.lines.length + 1, "line");
      this.#job.context.progress(`breaking ${mutant.file}:${mutant.line} (${left} left)`);
      try {
        const fate = await trials.fateOf(mutant, lane, queue.coveredBy?.get(mutant.id));
        if (!fate) {
          queue.lines.unshift([mutant, ...rest]);
          return;
        }
        queue.fates.set(mutant, fate);
        // To the back, so that each line's most telling mutant is tried before the budget goes on any line's second.
        if (rest.length > 0 && (queue.exhaustive || !isAlive(fate))) queue.lines.push(rest);
      } catch (error) {
        if (!queue.stop || queue.stop instanceof BudgetEndedError) queue.stop = error;
      }
    }
  }

  async #recheck(lanes: readonly EditSession[]): Promise<void> {
    if (!this.#control.needsIsolation) await inEach(lanes, (lane) => this.#control.recheck(lane));
    else for (const lane of lanes) await this.#control.recheck(lane);
  }
}

/** The work that the lanes share. */
interface Queue {
  lines: Mutant[][];
  exhaustive: boolean;
  coveredBy: BatchResult["coveredBy"];
  fates: Map<Mutant, MutantResult>;
  /** The error that ended the work early. */
  stop?: unknown;
}
