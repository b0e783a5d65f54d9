import { groupBy } from "../lists.ts";
import { type Fate, isAlive, type Mutant } from "./mutant.ts";

/** Keeps track of which mutants are decided and which are still worth trying. */
export class Campaign {
  /** Each changed line's mutants, the most telling first. */
  readonly lines: readonly (readonly Mutant[])[];
  /** Whether a line's other mutants are tried once one has survived. */
  readonly exhaustive: boolean;
  readonly #fates = new Map<number, Fate>();

  /** `mutants` are in order of preference within each line. */
  constructor(mutants: readonly Mutant[], exhaustive: boolean) {
    this.lines = [...groupBy(mutants, ({ file, line }) => `${line} ${file}`).values()];
    this.exhaustive = exhaustive;
  }

  record(mutant: Mutant, fate: Fate): void {
    this.#fates.set(mutant.id, fate);
  }

  fateOf(mutant: Mutant): Fate | undefined {
    return this.#fates.get(mutant.id);
  }

  /** For each line with work left, the mutants still to try, in order. */
  open(): Mutant[][] {
    return this.lines
      .map((line) => this.#relevant(line).filter((mutant) => !this.fateOf(mutant)))
      .filter((line) => line.length > 0);
  }

  /** The mutants that count, with their fates. The order in which they were tried makes no difference. */
  decided(): { mutant: Mutant; fate: Fate }[] {
    return this.lines
      .flatMap((line) => this.#relevant(line))
      .flatMap((mutant) => {
        const fate = this.fateOf(mutant);
        return fate ? { mutant, fate } : [];
      });
  }

  /** A line's mutants up to the first that lives. */
  #relevant(line: readonly Mutant[]): readonly Mutant[] {
    const first = this.exhaustive ? -1 : line.findIndex((mutant) => isAlive(this.fateOf(mutant)));
    return first === -1 ? line : line.slice(0, first + 1);
  }
}
