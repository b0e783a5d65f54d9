import { digest } from "../../core/hash.ts";
import type { Mutant, MutantResult } from "../../core/mutation/mutant.ts";
import { stampOf, toolchainStamp } from "../../platform/stamps.ts";
import { describeSuite } from "../../testing/suites/suite.ts";
import type { MutantQueue } from "./mutant-queue.ts";
import type { MutationJob } from "./strategy.ts";

const VERSION = 2;

/** The results found on this very tree with these very tools, so that a run which the budget cut short can go on. */
export class MutantResultCache {
  readonly #job: MutationJob;
  readonly #key: unknown;

  /** `inputs` are the programs and dependency folders that the suite uses. */
  constructor(job: MutationJob, inputs: readonly string[]) {
    const { test, workspace } = job.context.config;
    const tools = [toolchainStamp(), inputs.map(stampOf)];
    this.#job = job;
    this.#key = [
      "mutation results",
      VERSION,
      job.change.tree,
      describeSuite(job.suite),
      test,
      workspace,
      tools,
      job.testFiles,
    ];
  }

  async recallInto(round: MutantQueue): Promise<void> {
    const known = await this.#read();
    for (const mutant of round.lines.flat()) {
      const result = known[identityOf(mutant)];
      if (result && !round.resultOf(mutant)) round.record(mutant, result);
    }
  }

  async add(results: ReadonlyMap<Mutant, MutantResult>): Promise<void> {
    const known = await this.#read();
    for (const [mutant, result] of results) known[identityOf(mutant)] = result;
    await this.#job.context.cache.set(this.#key, known);
  }

  async #read(): Promise<Record<string, MutantResult>> {
    return (await this.#job.context.cache.get(this.#key)) ?? {};
  }
}

function identityOf({ file, start, end, replacement }: Mutant): string {
  return digest(file, start, end, replacement);
}
