import { applyMutant, type Mutant, type MutantResult } from "../../core/mutation/mutant.ts";
import { hasFailed } from "../../testing/runners/runner.ts";
import { type ControlRuns, mutantTimeoutMs } from "./control-runs.ts";
import type { MutationJob } from "./job.ts";
import { loadsCopy } from "./strategies/edit/canary.ts";
import type { EditSession, TimedRun } from "./strategies/edit/index.ts";
import type { Killers } from "./strategies/edit/killers.ts";
import { failsToCompile, isGreen, showsContention } from "./strategies/edit/outcome.ts";

/** A limit this near the present time of the unbroken code may have been passed through load alone. */
const SAFE_MARGIN = 0.75;

/** Finds a mutant's fate in one suite by editing its file and running the tests. */
export class MutantTrials {
  readonly killers: Killers;
  readonly #job: MutationJob;
  readonly #control: ControlRuns;
  /** Whether the suite loads the copy, by file. */
  readonly #isLoaded = new Map<string, Promise<boolean>>();
  /** How long a selection of test files takes unbroken; undefined if it fails without the others. */
  readonly #selectionMs = new Map<string, Promise<number | undefined>>();

  constructor(job: MutationJob, control: ControlRuns, killers: Killers) {
    this.#job = job;
    this.#control = control;
    this.killers = killers;
  }

  /** Undefined where the lanes got in each other's way, and the mutant must be tried alone. */
  async fateOf(
    mutant: Mutant,
    lane: EditSession,
    coveredBy?: readonly string[],
  ): Promise<MutantResult | undefined> {
    const { file } = mutant;
    if ((await this.#isLoaded.get(file)) === false) return { kind: "uncovered" };
    const wasAlone = this.#control.needsIsolation;
    for (const files of [...this.killers.selectionsFor(mutant, coveredBy), undefined]) {
      let run = await this.#try(mutant, lane, files);
      if (run && this.#mayBeChance(mutant, run)) run = await this.#try(mutant, lane, files);
      if (!run || isGreen(run)) continue;
      if (wasAlone || !showsContention(run)) return this.#deathOf(mutant, run);
      this.#control.needsIsolation = true;
      return undefined;
    }
    if (!this.#isLoaded.has(file)) this.#isLoaded.set(file, loadsCopy(file, this.#job, this.#control, lane));
    return { kind: (await this.#isLoaded.get(file)) ? "survived" : "uncovered" };
  }

  #mayBeChance({ file }: Mutant, run: TimedRun): boolean {
    const isFailure = run.end === "exited" && !isGreen(run) && !showsContention(run);
    return this.#job.repeatsKills && isFailure && !failsToCompile(run, file);
  }

  /** Undefined for a selection that is no use. A run that timed out was given ample time by the present load. */
  async #try(mutant: Mutant, lane: EditSession, files?: readonly string[]): Promise<TimedRun | undefined> {
    const edits = new Map([[mutant.file, applyMutant(this.#job.texts.get(mutant.file) ?? "", mutant)]]);
    let usualMs = files ? await this.#usualTimeOf(files, lane) : this.#control.latest?.ms;
    while (usualMs !== undefined) {
      const limitMs = mutantTimeoutMs(usualMs);
      const run = await this.#control.attempt(lane, { edits, files }, limitMs);
      if (run.end !== "timed-out") return run;
      usualMs = await this.#timeNow(lane, files);
      if (usualMs !== undefined && limitMs >= SAFE_MARGIN * mutantTimeoutMs(usualMs)) return run;
    }
    return undefined;
  }

  #usualTimeOf(files: readonly string[], lane: EditSession): Promise<number | undefined> {
    const key = files.join("\0");
    const ms = this.#selectionMs.get(key) ?? this.#timeNow(lane, files);
    this.#selectionMs.set(key, ms);
    return ms;
  }

  async #timeNow(lane: EditSession, files?: readonly string[]): Promise<number | undefined> {
    if (!files) return (await this.#control.recheck(lane)).ms;
    const run = await this.#control.attempt(lane, { files });
    return isGreen(run) ? run.ms : undefined;
  }

  #deathOf(mutant: Mutant, run: TimedRun): MutantResult {
    if (failsToCompile(run, mutant.file)) return { kind: "invalid" };
    if (run.end === "out-of-memory") return { kind: "killed", how: "memory" };
    if (run.end === "timed-out" || run.end === "too-much-output") return { kind: "killed", how: "hang" };
    const by = run.tests.find(hasFailed)?.file;
    if (by) this.killers.note(mutant, by);
    return { kind: "killed", how: "failure", by };
  }
}
