import type { Campaign } from "../../core/mutation/campaign.ts";
import { obstacleIn } from "./baseline.ts";
import type { GeneralPath } from "./general/index.ts";
import { type Job, Obstacle, OutOfTime } from "./job.ts";
import { tryFastPath } from "./shortcut.ts";

/** Puts mutants to one suite: by its fast path first, and by the general path for the rest. */
export class Examiner {
  readonly job: Job;
  /** Why the suite takes no more mutants. */
  stop: Obstacle | OutOfTime | undefined;
  /** Why the fast path left mutants to the general one. */
  readonly doubts = new Set<string>();
  #general: GeneralPath | undefined;

  constructor(job: Job) {
    this.job = job;
    this.stop = job.baseline && obstacleIn(job.baseline, job);
  }

  async examine(round: Campaign): Promise<void> {
    try {
      this.#checkTime();
      const { coveredBy, doubts } = await tryFastPath(this.job, round);
      if (round.open().length === 0) return;
      for (const doubt of doubts) this.doubts.add(doubt);
      this.#checkTime();
      this.#general ??= await (await import("./general/index.ts")).GeneralPath.open(this.job);
      await this.#general.run(round, coveredBy);
    } catch (error) {
      if (!(error instanceof Obstacle || error instanceof OutOfTime)) throw error;
      this.stop = error;
    }
  }

  #checkTime(): void {
    if (performance.now() >= this.job.deadline) throw new OutOfTime();
  }
}
