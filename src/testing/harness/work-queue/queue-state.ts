import { CONTROLS_AFTER_FAILURE, FAILURES_TO_KILL } from "../../../core/mutation/mutant.ts";
import type { QueuedFile, QueueEvent, TestJob, TestJobResult, WorkerConfig } from "./events.ts";

/** What is known of one test file. */
export interface QueuedFileState extends QueuedFile {
  index: number;
  /** How many of its runs have ended. */
  turn: number;
  /** Unmutated runs that passed. */
  controls: number;
  /** It fails unmutated, even in a new worker. */
  broken: boolean;
  reached: Set<number>;
  /** How often its last unmutated run reached each mutant. */
  hits?: Record<number, number>;
  /** The mutants that it passed with. */
  passedWith: Set<number>;
  /** How often it has failed with each mutant, and then passed without. */
  failures: Map<number, number>;
  /** It has both failed and passed with the same mutant. */
  isUnsteady: boolean;
  /** It failed unmutated in a shared worker, through a leak or by chance. */
  isIsolated: boolean;
  steps: number;
  ms: number;
  claim?: QueueEvent & { kind: "claim" };
  /** A failure that is a kill only if the file then passes unmutated. */
  unconfirmed?: QueueEvent & { kind: "result" };
}

export interface QueueKill {
  by: string;
  how: "failure" | "hang";
}

/** The state of the queue, found by applying the log's events in turn. */
export class QueueState {
  files: QueuedFileState[] = [];
  refusal?: string;
  readonly kills = new Map<number, QueueKill>();
  /** Mutants that took a worker down. */
  readonly abandoned = new Set<number>();
  /** Mutants whose sites ran in one run of a file and not in the next, so that coverage cannot be trusted. */
  readonly unstable = new Set<number>();
  readonly config: WorkerConfig;

  constructor(config: WorkerConfig) {
    this.config = config;
  }

  apply(event: QueueEvent): void {
    if (event.kind === "refusal") this.refusal = event.reason;
    else if (event.kind === "ended") this.#end(event.culprit);
    else if (event.kind === "files") this.files = event.files.map(initialState);
    else {
      const file = this.files[event.file];
      if (!file) return;
      if (event.kind === "result") this.#record(file, event);
      else if (event.turn === file.turn) file.claim ??= event;
    }
  }

  /** The runs that are worth starting now, at most one for each file, the most urgent first. */
  jobs(worker?: string): TestJob[] {
    const wanted = this.#wanted();
    const free = this.files.filter((file) => !file.claim && !file.broken);
    const rechecks = free.filter(
      ({ unconfirmed, group }) => unconfirmed && (!group || unconfirmed.worker === worker),
    );
    const others = free.flatMap((file) => {
      // The general path needs to know which files reach a mutant that is left to it.
      const isNeeded =
        this.config.isSurvey || wanted.length > 0 || this.abandoned.size > 0 || file.isIsolated;
      if (file.unconfirmed || !isNeeded) return [];
      const mutant = this.hasPassedControls(file) ? wanted.find((id) => awaits(file, id)) : 0;
      return mutant === undefined ? [] : { file: file.index, mutant };
    });
    return [...rechecks.map(({ index }) => ({ file: index, mutant: 0 })), ...others];
  }

  /** Grows with every run that ends, well or badly. */
  turns(): number {
    return this.files.reduce((sum, { turn }) => sum + turn, 0);
  }

  /** Whether it is known which files reach each mutant. */
  hasFullCoverage(): boolean {
    return this.files.length > 0 && this.files.every((file) => this.hasPassedControls(file));
  }

  /** Whether every file that reaches the mutant passes with it. */
  isAlive(id: number): boolean {
    const isDoubtful = this.kills.has(id) || this.abandoned.has(id) || this.unstable.has(id);
    return !isDoubtful && this.hasFullCoverage() && !this.files.some((file) => awaits(file, id));
  }

  hasPassedControls({ controls, reached, isIsolated }: QueuedFileState): boolean {
    const coversMutant = [...reached].some((id) => id > 0);
    const needed = Math.max(this.config.controlRuns, isIsolated ? CONTROLS_AFTER_FAILURE : 1);
    return controls >= (coversMutant ? needed : 1);
  }

  /** Of each line, the first mutant that may yet be killed; of an exhaustive run, all of them. */
  #wanted(): number[] {
    if (this.config.isSurvey) return [];
    const sound = this.files.filter((file) => !file.broken);
    const areControlsOver = sound.every((file) => this.hasPassedControls(file));
    const awaitingControl = new Set(sound.map(({ unconfirmed }) => unconfirmed?.mutant));
    const hasChance = (id: number): boolean =>
      !this.kills.has(id) &&
      !this.abandoned.has(id) &&
      (!areControlsOver || sound.some((file) => awaits(file, id)));
    const { lines, exhaustive } = this.config;
    const candidates = exhaustive
      ? lines.flat()
      : lines.flatMap((line) => line.find((id) => hasChance(id) || this.isAlive(id)) ?? []);
    return candidates.filter((id) => hasChance(id) && !awaitingControl.has(id));
  }

  #record(file: QueuedFileState, result: QueueEvent & { kind: "result" }): void {
    const { unconfirmed } = file;
    file.turn++;
    file.claim = undefined;
    file.unconfirmed = undefined;
    if (result.mutant !== 0) this.#recordTrial(file, result);
    else if (result.outcome !== "passed") this.#isolate(file);
    else {
      this.#recordControl(file, result);
      if (unconfirmed) this.#confirmFailure(file, unconfirmed);
    }
  }

  #recordControl(file: QueuedFileState, { reached, hits, steps, ms }: TestJobResult): void {
    file.hits = hits;
    for (const id of file.reached) if (!reached.includes(id)) this.unstable.add(id);
    for (const id of reached) file.reached.add(id);
    file.controls++;
    file.steps = Math.max(file.steps, steps);
    file.ms = Math.max(file.ms, ms);
  }

  #recordTrial(file: QueuedFileState, result: QueueEvent & { kind: "result" }): void {
    const { mutant, outcome, reached } = result;
    const failures = file.failures.get(mutant) ?? 0;
    if (outcome === "passed") {
      file.passedWith.add(mutant);
      if (!reached.includes(mutant)) this.unstable.add(mutant);
      if (failures > 0 && !file.isUnsteady) this.#doubt(file);
      return;
    }
    const needed = FAILURES_TO_KILL[file.isUnsteady ? "unsteady" : "steady"];
    const isLast = outcome === "failed" && reached.includes(mutant) && failures + 1 >= needed;
    if (isLast) this.kills.set(mutant, { by: file.path, how: "failure" });
    else file.unconfirmed = result;
  }

  #confirmFailure(file: QueuedFileState, { mutant, outcome, reached }: TestJobResult): void {
    if (!reached.includes(mutant)) this.abandoned.add(mutant);
    else if (outcome === "runaway") this.kills.set(mutant, { by: file.path, how: "hang" });
    else file.failures.set(mutant, (file.failures.get(mutant) ?? 0) + 1);
  }

  /** What a file killed before it proved unsteady is tried again. */
  #doubt(file: QueuedFileState): void {
    file.isUnsteady = true;
    for (const [id, { by, how }] of this.kills)
      if (by === file.path && how === "failure") this.kills.delete(id);
  }

  /** A file that fails unmutated in a shared worker starts again with workers of its own. */
  #isolate(file: QueuedFileState): void {
    const { path, index, turn, group, isUnsteady } = file;
    if (!group) this.#doubt(file);
    this.files[index] = {
      ...initialState({ path }, index),
      turn,
      broken: !group,
      isUnsteady,
      isIsolated: true,
    };
  }

  #end(culprit: number | undefined): void {
    for (const file of this.files) {
      const { claim } = file;
      file.claim = undefined;
      if (file.group) file.unconfirmed = undefined;
      if (!claim || (culprit ?? file.index) !== file.index) continue;
      file.turn++;
      if (claim.mutant === 0) this.#isolate(file);
      else this.abandoned.add(claim.mutant);
    }
  }
}

function awaits({ reached, passedWith }: QueuedFileState, id: number): boolean {
  return reached.has(id) && !passedWith.has(id);
}

function initialState(file: QueuedFile, index: number): QueuedFileState {
  const seen = { reached: new Set<number>(), passedWith: new Set<number>(), failures: new Map() };
  const flags = { broken: false, isUnsteady: false, isIsolated: false };
  return { ...file, ...seen, ...flags, index, turn: 0, controls: 0, steps: 0, ms: 0 };
}
