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
  /** The mutants that it passed with. */
  spared: Set<number>;
  /** The mutants that have met a failure here that may be chance. A second one counts. */
  strayed: Set<number>;
  steps: number;
  ms: number;
  claim?: QueueEvent & { kind: "claim" };
  /** A failure that is a kill only if the file then passes unmutated. */
  suspect?: QueueEvent & { kind: "result" };
}

export interface QueueKill {
  by: string;
  how: "failure" | "hang";
}

/** The ledger's entries, added up. */
export class QueueState {
  files: QueuedFileState[] = [];
  refusal?: string;
  readonly kills = new Map<number, QueueKill>();
  /** Mutants that took a worker down. */
  readonly abandoned = new Set<number>();
  /** Mutants whose sites ran in one run of a file and not in the next, so that coverage cannot be trusted. */
  readonly unstable = new Set<number>();
  readonly config: WorkerConfig;

  constructor(brief: WorkerConfig) {
    this.config = brief;
  }

  apply(entry: QueueEvent): void {
    if (entry.kind === "refusal") this.refusal = entry.reason;
    else if (entry.kind === "ended") this.#end(entry.culprit);
    else if (entry.kind === "roster") this.files = entry.files.map(unknownFile);
    else {
      const file = this.files[entry.file];
      if (!file) return;
      if (entry.kind === "result") this.#record(file, entry);
      else if (entry.turn === file.turn) file.claim ??= entry;
    }
  }

  /** The runs that are worth starting now, at most one for each file, the most urgent first. */
  jobs(lane?: string): TestJob[] {
    const wanted = this.#wanted();
    const free = this.files.filter((file) => !file.claim && !file.broken);
    const rechecks = free.filter(({ suspect, group }) => suspect && (!group || suspect.lane === lane));
    const others = free.flatMap((file) => {
      if (file.suspect || wanted.length === 0) return [];
      const mutant = this.#isSurveyed(file) ? wanted.find((id) => awaits(file, id)) : 0;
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
    return this.files.length > 0 && this.files.every((file) => !file.broken && this.#isSurveyed(file));
  }

  /** Whether every file that reaches the mutant passes with it. */
  isAlive(id: number): boolean {
    const isDoubtful = this.kills.has(id) || this.abandoned.has(id) || this.unstable.has(id);
    return !isDoubtful && this.hasFullCoverage() && !this.files.some((file) => awaits(file, id));
  }

  #isSurveyed({ controls, reached }: QueuedFileState): boolean {
    const coversMutant = [...reached].some((id) => id > 0);
    return controls >= (coversMutant ? this.config.controlRuns : 1);
  }

  /** Of each line, the first mutant that may yet be killed; of an exhaustive run, all of them. */
  #wanted(): number[] {
    const sound = this.files.filter((file) => !file.broken);
    const isSurveyOver = sound.every((file) => this.#isSurveyed(file));
    const suspects = new Set(sound.map(({ suspect }) => suspect?.mutant));
    const hasChance = (id: number): boolean =>
      !this.kills.has(id) &&
      !this.abandoned.has(id) &&
      (!isSurveyOver || sound.some((file) => awaits(file, id)));
    const { lines, exhaustive } = this.config;
    const candidates = exhaustive
      ? lines.flat()
      : lines.flatMap((line) => line.find((id) => hasChance(id) || this.isAlive(id)) ?? []);
    return candidates.filter((id) => hasChance(id) && !suspects.has(id));
  }

  #record(file: QueuedFileState, result: QueueEvent & { kind: "result" }): void {
    const { suspect } = file;
    file.turn++;
    file.claim = undefined;
    file.suspect = undefined;
    if (result.mutant !== 0) this.#recordTrial(file, result);
    else if (result.outcome !== "passed") this.#demote(file);
    else {
      this.#recordControl(file, result);
      if (suspect) this.#convict(file, suspect);
    }
  }

  #recordControl(file: QueuedFileState, { reached, steps, ms }: TestJobResult): void {
    for (const id of file.reached) if (!reached.includes(id)) this.unstable.add(id);
    for (const id of reached) file.reached.add(id);
    file.controls++;
    file.steps = Math.max(file.steps, steps);
    file.ms = Math.max(file.ms, ms);
  }

  #recordTrial(file: QueuedFileState, result: QueueEvent & { kind: "result" }): void {
    const { mutant, outcome, reached } = result;
    if (outcome === "passed") file.spared.add(mutant);
    else file.suspect = result;
    if (outcome === "passed" && !reached.includes(mutant)) this.unstable.add(mutant);
  }

  #convict(file: QueuedFileState, { mutant, outcome, reached }: TestJobResult): void {
    const mayBeChance = outcome === "stray" || (outcome === "failed" && this.config.repeatsKills);
    if (!reached.includes(mutant)) this.abandoned.add(mutant);
    else if (mayBeChance && !file.strayed.has(mutant)) file.strayed.add(mutant);
    else this.kills.set(mutant, { by: file.path, how: outcome === "runaway" ? "hang" : "failure" });
  }

  /** A file that fails unmutated in a shared worker starts again with workers of its own. */
  #demote(file: QueuedFileState): void {
    const { path, index, turn, group } = file;
    this.files[index] = { ...unknownFile({ path }, index), turn, broken: !group };
  }

  #end(culprit: number | undefined): void {
    for (const file of this.files) {
      const { claim } = file;
      file.claim = undefined;
      if (file.group) file.suspect = undefined;
      if (!claim || (culprit ?? file.index) !== file.index) continue;
      file.turn++;
      if (claim.mutant === 0) this.#demote(file);
      else this.abandoned.add(claim.mutant);
    }
  }
}

function awaits({ reached, spared }: QueuedFileState, id: number): boolean {
  return reached.has(id) && !spared.has(id);
}

function unknownFile(file: QueuedFile, index: number): QueuedFileState {
  const sets = { reached: new Set<number>(), spared: new Set<number>(), strayed: new Set<number>() };
  return { ...file, ...sets, index, turn: 0, controls: 0, broken: false, steps: 0, ms: 0 };
}
