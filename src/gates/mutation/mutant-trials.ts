import type { Mutant, MutantResult } from "../../core/mutation/mutant.ts";
import { hasFailed, hasRun } from "../../testing/runners/runner.ts";
import type { SuiteRun } from "../../testing/suites/suite.ts";
import { isCompiled, isSiteCompiled, loadsCopy, seemsUnloaded } from "./canary.ts";
import { type ControlRuns, mutantTimeoutMs } from "./control-runs.ts";
import { failsToCompile, isGreen, showsContention } from "./run-outcome.ts";
import type { MutantRunner, MutationJob } from "./strategy.ts";
import type { TestSelector } from "./test-order.ts";
import { UnsteadyTests } from "./unsteady-tests.ts";

/** A limit this near the present time of the unbroken code may have been passed through load alone. */
const SAFE_MARGIN = 0.75;

/** Finds a mutant's result in one suite by running the tests with it, the likeliest first. */
export class MutantTrials {
  readonly unsteady = new UnsteadyTests();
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

  /**
   * Undefined where the workspaces' runs got in each other's way, and the mutant must be tried alone.
   *
   * @param coveredBy As in `BatchResult`.
   */
  async decide(
    mutant: Mutant,
    runner: MutantRunner,
    coveredBy?: readonly string[],
  ): Promise<MutantResult | undefined> {
    const { file } = mutant;
    const unloaded: MutantResult = { kind: isCompiled(file) ? "not-built" : "uncovered" };
    // One canary is cheaper than a run of the whole suite for each line.
    const isInDoubt = !coveredBy && (this.#isLoaded.has(file) || (await seemsUnloaded(file, this.#job)));
    if (isInDoubt && !(await this.#loads(file, runner))) return unloaded;

    const wasAlone = this.#control.needsIsolation;
    const failure = await this.#findFailure(mutant, runner, coveredBy);
    if (failure && (wasAlone || !showsContention(failure))) return this.#resultOfFailure(mutant, failure);
    if (failure) {
      this.#control.needsIsolation = true;
      return undefined;
    }
    if (coveredBy) return { kind: "survived" };
    if (!(await this.#loads(file, runner))) return unloaded;
    return {
      kind: (await isSiteCompiled(mutant, this.#job, this.#control, runner)) ? "survived" : "not-built",
    };
  }

  #loads(file: string, runner: MutantRunner): Promise<boolean> {
    const isLoaded = this.#isLoaded.get(file) ?? loadsCopy(file, this.#job, this.#control, runner);
    this.#isLoaded.set(file, isLoaded);
    return isLoaded;
  }

  /** The whole suite comes last, and is spared if the covering files can run without it. */
  async #findFailure(
    mutant: Mutant,
    runner: MutantRunner,
    coveredBy?: readonly string[],
  ): Promise<SuiteRun | undefined> {
    if (coveredBy?.length === 0) return undefined;
    const isShortcut = (files: readonly string[]): boolean =>
      !coveredBy || (files.length < coveredBy.length && files.some((file) => coveredBy.includes(file)));
    const shortcuts = this.#selectionsFor(mutant, coveredBy).filter(isShortcut);
    const covering = coveredBy && coveredBy.length !== this.#job.testFiles?.length ? [coveredBy] : [];
    for (const files of [...shortcuts, ...covering, undefined]) {
      const run = await this.#tryUntilSure(mutant, runner, files);
      if (run && !isGreen(run)) return run;
      if (run && files === coveredBy) break;
    }
    return undefined;
  }

  /** Repeats a failure until chance cannot explain it, or the tests pass. */
  async #tryUntilSure(
    mutant: Mutant,
    runner: MutantRunner,
    files?: readonly string[],
  ): Promise<SuiteRun | undefined> {
    const culprits: string[] = [];
    for (;;) {
      const run = await this.#try(mutant, runner, files);
      if (run && isGreen(run)) for (const culprit of culprits) this.unsteady.add(culprit);
      if (!run || !this.#mayBeChance(mutant, run)) return run;
      const culprit = run.tests.find(hasFailed)?.file ?? "";
      culprits.push(culprit);
      if (this.unsteady.accepts(mutant, culprit, culprits.length)) return run;
    }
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
    return isGreen(run) && (run.byExitCode || run.tests.some(hasRun)) ? run.ms : undefined;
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
