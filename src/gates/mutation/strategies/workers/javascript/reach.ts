import fs from "node:fs/promises";
import path from "node:path";
import { groupBy } from "../../../../../core/lists.ts";
import type { Mutant } from "../../../../../core/mutation/mutant.ts";
import type { BatchResult, MutantBatch } from "../../../strategy.ts";
import { loadMarkerOf } from "./instrument.ts";

/** What the unmutated runs of one test file showed. */
interface ObservedFile {
  /** Absolute. Empty where all files share a process, so that any of them may depend on what another reached. */
  path: string;
  /** It passed, so `reached` is complete. */
  isGreen: boolean;
  reached: Pick<ReadonlySet<number>, "has">;
}

interface Observations {
  switched: readonly Mutant[];
  files: readonly ObservedFile[];
  /** The mutants whose sites ran in one run of a file and not in the next. */
  unstable?: ReadonlySet<number>;
}

/** Which test files reach each mutant: in a worker, or out of its sight, as in a child process. */
export class Reach {
  readonly #job: MutantBatch;
  readonly #seen: Observations;
  /** For each switch that was passed out of sight, the test files behind that. An unknown one is empty. */
  readonly #elsewhere: ReadonlyMap<number, string[]>;

  private constructor(job: MutantBatch, seen: Observations, elsewhere: ReadonlyMap<number, string[]>) {
    this.#job = job;
    this.#seen = seen;
    this.#elsewhere = elsewhere;
  }

  /** `trail` is as for `instrument`. */
  static async read(job: MutantBatch, seen: Observations, trail: string): Promise<Reach> {
    const text = await fs.readFile(trail, "utf8").catch(() => "");
    const byId = groupBy([...text.matchAll(/^(-?\d+) ?(.*)$/gm)], ([, id]) => Number(id));
    const elsewhere = new Map([...byId].map(([id, lines]) => [id, lines.map(([, , test = ""]) => test)]));
    return new Reach(job, seen, elsewhere);
  }

  /** Whether its site ran out of sight, or not in every run. */
  isHidden({ id }: Mutant): boolean {
    return this.#elsewhere.has(id) || this.#seen.unstable?.has(id) === true;
  }

  /** Whether the workers see every test that reaches it, and in the instrumented copy. */
  isInSight(mutant: Mutant): boolean {
    const isSwitched = this.#seen.switched.includes(mutant);
    return isSwitched && this.#isComplete() && this.#isLoaded(mutant.file) && !this.isHidden(mutant);
  }

  isReached({ id }: Mutant): boolean {
    return this.#seen.files.some(({ reached }) => reached.has(id));
  }

  /** What spares the general path work. `passedWith` gives the test files that passed with a mutant on. */
  handOver(
    passedWith: (mutant: Mutant) => string[],
  ): Required<Pick<BatchResult, "coveredBy" | "passedBy" | "unseen">> {
    const inTree = (file: string): string => path.relative(this.#job.workspace.root, file);
    const coveredBy = new Map<number, string[]>();
    const passedBy = new Map<number, string[]>();
    for (const mutant of this.#job.lines.flat().filter(({ file }) => this.#isLoaded(file))) {
      const { id, file } = mutant;
      const isTraced = this.#seen.switched.includes(mutant) && !this.#seen.unstable?.has(id);
      const covering = this.#mayReach(isTraced ? id : loadMarkerOf(file, this.#seen.switched));
      if (covering.includes("")) continue;
      coveredBy.set(id, covering.map(inTree));
      const passed = passedWith(mutant).filter((test) => !this.#elsewhere.get(id)?.includes(test));
      if (isTraced) passedBy.set(id, passed.map(inTree));
    }
    const instrumented = [...new Set(this.#seen.switched.map(({ file }) => file))];
    const unseen = this.#isComplete() ? instrumented.filter((file) => !this.#isLoaded(file)) : [];
    return { coveredBy, passedBy, unseen };
  }

  #mayReach(id: number): string[] {
    const files = this.#seen.files.filter(({ isGreen, reached }) => !isGreen || reached.has(id));
    return [...new Set([...files.map((file) => file.path), ...(this.#elsewhere.get(id) ?? [])])];
  }

  #isLoaded(file: string): boolean {
    const marker = loadMarkerOf(file, this.#seen.switched);
    return this.#elsewhere.has(marker) || this.#seen.files.some(({ reached }) => reached.has(marker));
  }

  #isComplete(): boolean {
    const { files } = this.#seen;
    return files.length > 0 && files.every(({ isGreen }) => isGreen);
  }
}
