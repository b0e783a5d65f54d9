import { groupBy } from "../../core/lists.ts";
import { isAlive, type Mutant, type MutantResult } from "../../core/mutation/mutant.ts";

/** Keeps track of which mutants are decided and which are still worth trying. */
export class MutantQueue {
  /** Each changed line's mutants, the most telling first. */
  readonly lines: readonly (readonly Mutant[])[];
  /** Whether a line's other mutants are tried once one has survived. */
  readonly exhaustive: boolean;
  readonly #results = new Map<number, MutantResult>();

  /** `mutants` are in order of preference within each line. */
  constructor(mutants: readonly Mutant[], exhaustive: boolean) {
    this.lines = [...groupBy(mutants, ({ file, line }) => `${line} ${file}`).values()];
    this.exhaustive = exhaustive;
  }

  record(mutant: Mutant, result: MutantResult): void {
    this.#results.set(mutant.id, result);
  }

  withdraw(mutant: Mutant): void {
    this.#results.delete(mutant.id);
  }

  resultOf(mutant: Mutant): MutantResult | undefined {
    return this.#results.get(mutant.id);
  }

  /** For each line with work left, the mutants still to try, in order. */
  pending(): Mutant[][] {
    return this.lines
      .map((line) => this.#relevant(line).filter((mutant) => !this.resultOf(mutant)))
      .filter((line) => line.length > 0);
  }

  /** The mutants that count, with their results. The order in which they were tried makes no difference. */
  decided(): { mutant: Mutant; result: MutantResult }[] {
    return this.lines
      .flatMap((line) => this.#relevant(line))
      .flatMap((mutant) => {
        const result = this.resultOf(mutant);
        return result ? { mutant, result } : [];
      });
  }

  /** A line's mutants up to the first that lives. */
  #relevant(line: readonly Mutant[]): readonly Mutant[] {
    const first = this.exhaustive ? -1 : line.findIndex((mutant) => isAlive(this.resultOf(mutant)));
    return first === -1 ? line : line.slice(0, first + 1);
  }
}
