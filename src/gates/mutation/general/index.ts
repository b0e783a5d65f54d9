import { availableParallelism } from "node:os";
import type { Campaign } from "../../../core/mutation/campaign.ts";
import { type Fate, isAlive, type Mutant } from "../../../core/mutation/mutant.ts";
import { count } from "../../../core/text.ts";
import { goTest } from "../../../tools/runners/go.ts";
import { reachingOnly } from "../../../tools/runners/go-packages.ts";
import { racingOnlyFor } from "../../../tools/runners/go-race.ts";
import { withoutCheckers } from "../checkers.ts";
import type { FastResult } from "../fast/fast-path.ts";
import { type Job, OutOfTime } from "../job.ts";
import { Control, Soiled } from "./control.ts";
import { Killers } from "./killers.ts";
import { inEach, type Lane, type Lanes, withLanes } from "./lane.ts";
import { Memory } from "./memory.ts";
import { Trials } from "./trials.ts";

const MOST_LANES = 8;

/** Tries mutants against any test command, one edit and one run at a time in a workspace for each core. */
export class GeneralPath {
  readonly #job: Job;
  readonly #control: Control;
  #memory: Memory | undefined;
  #trials: Trials | undefined;

  private constructor(job: Job) {
    this.#job = job;
    this.#control = new Control(job);
  }

  /** Leaves out of the job's suite what could not kill its mutants. */
  static async open(job: Job): Promise<GeneralPath> {
    const { change, context, texts } = job;
    const suite = racingOnlyFor(texts.values(), withoutCheckers(job.suite));
    if (suite.origin !== goTest.name) return new GeneralPath({ ...job, suite });
    const narrowed = await context.withWorkspace(change.tree, (workspace) =>
      reachingOnly([...texts.keys()], suite, workspace),
    );
    return new GeneralPath({ ...job, suite: narrowed });
  }

  async run(round: Campaign, coveredBy: FastResult["coveredBy"]): Promise<void> {
    const most = this.#control.isDelicate ? 1 : Math.min(availableParallelism(), MOST_LANES);
    await withLanes(this.#job, Math.min(round.open().length, most), async (lanes) => {
      this.#memory ??= await this.#establish(lanes);
      await this.#memory.recallInto(round);
      const queue = await this.#decide(round, coveredBy, lanes).catch((error) => {
        if (!(error instanceof Soiled)) throw error;
        this.#control.isDelicate = true;
        this.#trials = undefined;
        return this.#decide(round, coveredBy, lanes);
      });
      for (const [mutant, fate] of queue.fates) round.record(mutant, fate);
      await Promise.all([this.#memory.add(queue.fates), this.#trials?.killers.remember()]);
      if (queue.stop) throw queue.stop;
    });
  }

  async #establish(lanes: Lanes): Promise<Memory> {
    this.#job.context.progress(`running ${lanes[0].title()} without mutants`);
    await this.#control.establish(lanes);
    return new Memory(this.#job, lanes[0].inputs());
  }

  /** Returns only once the suite has proved green again after the mutants. */
  async #decide(round: Campaign, coveredBy: Queue["coveredBy"], lanes: Lanes): Promise<Queue> {
    const [job, control] = [this.#job, this.#control];
    this.#trials ??= new Trials(job, control, await Killers.recall(job, control.latest));
    const trials = this.#trials;
    const queue: Queue = { lines: round.open(), exhaustive: round.exhaustive, coveredBy, fates: new Map() };
    const used = control.isDelicate ? [lanes[0]] : lanes;
    await inEach(used, (lane) => this.#drain(queue, trials, lane, lane === lanes[0]));
    await this.#drain(queue, trials, lanes[0], true);
    if (queue.stop && !(queue.stop instanceof OutOfTime)) throw queue.stop;
    // In each lane, since what one mutant left behind there may have killed the next.
    if (queue.fates.size > 0) await this.#recheck(used);
    return queue;
  }

  async #drain(queue: Queue, trials: Trials, lane: Lane, isFirst: boolean): Promise<void> {
    while (!queue.stop && (isFirst || !this.#control.isDelicate)) {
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
        if (!queue.stop || queue.stop instanceof OutOfTime) queue.stop = error;
      }
    }
  }

  async #recheck(lanes: readonly Lane[]): Promise<void> {
    if (!this.#control.isDelicate) await inEach(lanes, (lane) => this.#control.recheck(lane));
    else for (const lane of lanes) await this.#control.recheck(lane);
  }
}

/** The work that the lanes share. */
interface Queue {
  lines: Mutant[][];
  exhaustive: boolean;
  coveredBy: FastResult["coveredBy"];
  fates: Map<Mutant, Fate>;
  /** The error that ended the work early. */
  stop?: unknown;
}
