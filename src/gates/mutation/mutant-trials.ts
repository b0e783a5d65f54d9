import type { Mutant, MutantResult } from "../../core/mutation/mutant.ts";
import { hasFailed } from "../../testing/runners/runner.ts";
import type { SuiteRun } from "../../testing/suites/suite.ts";
import { isCompiled, isSiteCompiled, loadsCopy } from "./canary.ts";
import { type ControlRuns, mutantTimeoutMs } from "./control-runs.ts";
import { failsToCompile, isGreen, showsContention } from "./run-outcome.ts";
import type { MutantRunner, MutationJob } from "./strategy.ts";
import type { TestSelector } from "./test-order.ts";

/** A limit this near the present time of the unbroken code may have been passed through load alone. */
const SAFE_MARGIN = 0.75;

/** Finds a mutant's result in one suite by running the tests with it, the likeliest first. */
export class MutantTrials {
  readonly #selectionsFor: TestSelector;
  readonly #job: MutationJob;
  readonly #control: ControlRuns;
  /** Whether the suite loads the copy, by file. */
  readonly #isLoaded = new Map<string, Promise<boolean>>();
  /** How long a selection of test files takes unbroken; undefined if it fails without the others. */
  readonly #selectionMs = new Map<string, Promise<number | undefined>>();

  constructor(job: MutationJob, control: ControlRuns, selectionsFor: TestSelector) {
    this.#job = job;
    this.#control = control;
    this.#selectionsFor = selectionsFor;
  }

  /** Undefined where the workspaces' runs got in each other's way, and the mutant must be tried alone. */
  async decide(
    mutant: Mutant,
    runner: MutantRunner,
    coveredBy?: readonly string[],
  ): Promise<MutantResult | undefined> {
    const { file } = mutant;
    const unloaded: MutantResult = { kind: isCompiled(file) ? "not-built" : "uncovered" };
    if ((await this.#isLoaded.get(file)) === false) return unloaded;
    const wasAlone = this.#control.needsIsolation;
    for (const files of [...this.#selectionsFor(mutant, coveredBy), undefined]) {
      let run = await this.#try(mutant, runner, files);
      if (run && this.#mayBeChance(mutant, run)) run = await this.#try(mutant, runner, files);
      if (!run || isGreen(run)) continue;
      if (wasAlone || !showsContention(run)) return this.#resultOfFailure(mutant, run);
      this.#control.needsIsolation = true;
      return undefined;
    }
    if (!this.#isLoaded.has(file))
      this.#isLoaded.set(file, loadsCopy(file, this.#job, this.#control, runner));
    if (!(await this.#isLoaded.get(file))) return unloaded;
    return {
      kind: (await isSiteCompiled(mutant, this.#job, this.#control, runner)) ? "survived" : "not-built",
    };
  }

  #mayBeChance({ file }: Mutant, run: SuiteRun): boolean {
    const isFailure = run.end === "exited" && !isGreen(run) && !showsContention(run);
    return isFailure && !failsToCompile(run, file);
  }

  /** Undefined for a selection that is no use. A run that timed out was given ample time by the present load. */
  async #try(mutant: Mutant, runner: MutantRunner, files?: readonly string[]): Promise<SuiteRun | undefined> {
    let usualMs = files ? await this.#usualTimeOf(files, runner) : this.#control.latest?.ms;
    while (usualMs !== undefined) {
      const limitMs = mutantTimeoutMs(usualMs);
      const run = await this.#control.attempt(runner, { mutant, files }, limitMs);
      if (run.end !== "timed-out") return run;
      usualMs = await this.#timeNow(runner, files);
      if (usualMs !== undefined && limitMs >= SAFE_MARGIN * mutantTimeoutMs(usualMs)) return run;
    }
    return undefined;
  }

  #usualTimeOf(files: readonly string[], runner: MutantRunner): Promise<number | undefined> {
    const key = files.join("\0");
    const ms = this.#selectionMs.get(key) ?? this.#timeNow(runner, files);
    this.#selectionMs.set(key, ms);
    return ms;
  }

  async #timeNow(runner: MutantRunner, files?: readonly string[]): Promise<number | undefined> {
    if (!files) return (await this.#control.recheck(runner)).ms;
    const run = await this.#control.attempt(runner, { files });
    return isGreen(run) ? run.ms : undefined;
  }

  #resultOfFailure(mutant: Mutant, run: SuiteRun): MutantResult {
    if (failsToCompile(run, mutant.file)) return { kind: "invalid" };
    if (run.end === "out-of-memory") return { kind: "killed", how: "memory" };
    if (run.end === "timed-out" || run.end === "too-much-output") return { kind: "killed", how: "hang" };
    const by = run.tests.find(hasFailed)?.file;
    if (by) this.#job.order.record(mutant, { file: by });
    return { kind: "killed", how: "failure", by };
  }
}
