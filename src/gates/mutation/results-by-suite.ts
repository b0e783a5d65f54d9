import { isAlive, type Mutant, type MutantResult } from "../../core/mutation/mutant.ts";
import { isWithin } from "../../platform/folders.ts";
import { isAffectedBy, type Suite } from "../../testing/suites/suite.ts";
import { MutantQueue } from "./mutant-queue.ts";

/** Joins what several suites say: any of them can kill a mutant, which lives only if it lives in all. */
export class ResultsBySuite {
  readonly queue: MutantQueue;
  /** The suites that can reach a mutant, those of its own package first. */
  readonly suites: readonly Suite[];
  readonly #results = new Map<Suite, Map<Mutant, MutantResult>>();

  constructor(mutants: readonly Mutant[], suites: readonly Suite[], exhaustive: boolean) {
    const files = [...new Set(mutants.map(({ file }) => file))];
    const nearness = ({ dir }: Suite): number => (files.some((file) => isWithin(dir, file)) ? dir.length : 0);
    this.queue = new MutantQueue(mutants, exhaustive);
    this.suites = suites
      .filter((suite) => files.some((file) => reaches(suite, file)))
      .sort((a, b) => nearness(b) - nearness(a));
    for (const suite of this.suites) this.#results.set(suite, new Map());
  }

  /** What there is for one suite to try now. A line waits while a mutant that lived here is tried elsewhere. */
  roundFor(suite: Suite): MutantQueue {
    const { exhaustive } = this.queue;
    const reached = this.queue.pending().flatMap((line) => line.filter(({ file }) => reaches(suite, file)));
    const round = new MutantQueue(reached, exhaustive);
    for (const [mutant, result] of this.#results.get(suite) ?? []) round.record(mutant, result);
    return round;
  }

  record(suite: Suite, round: MutantQueue): void {
    for (const mutant of round.lines.flat()) {
      const result = round.resultOf(mutant);
      if (!result) continue;
      this.#results.get(suite)?.set(mutant, result);
      const overall = isAlive(result) ? this.#lifeOf(mutant) : result;
      if (overall) this.queue.record(mutant, overall);
    }
  }

  #lifeOf(mutant: Mutant): MutantResult | undefined {
    const results = this.suites
      .filter((suite) => reaches(suite, mutant.file))
      .map((suite) => this.#results.get(suite)?.get(mutant));
    if (!results.every(isAlive)) return undefined;
    const kinds = ["survived", "uncovered", "not-built"] as const;
    return { kind: kinds.find((kind) => results.some((result) => result?.kind === kind)) ?? "uncovered" };
  }
}

export function reaches(suite: Suite, file: string): boolean {
  return suite.tests(file) && isAffectedBy(suite, file);
}
