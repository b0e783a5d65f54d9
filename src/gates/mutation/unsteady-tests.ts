import { FAILURES_TO_KILL, type Mutant } from "../../core/mutation/mutant.ts";

/**
 * The tests that have both failed and passed on the same code. They may be flaky, or only try random inputs, so
 * their failures still count, but it takes many more of them.
 */
export class UnsteadyTests {
  readonly #tests = new Set<string>();
  /** The kills that were accepted while their tests seemed steady. */
  readonly #kills = new Map<Mutant, string>();

  add(test: string): void {
    this.#tests.add(test);
  }

  /** Whether so many failures in a row kill the mutant. */
  accepts(mutant: Mutant, test: string, failures: number): boolean {
    if (this.#tests.has(test)) return failures >= FAILURES_TO_KILL.unsteady;
    if (failures < FAILURES_TO_KILL.steady) return false;
    this.#kills.set(mutant, test);
    return true;
  }

  /** The mutants to try again, since the tests that killed them have since proved unsteady. */
  takeDoubtedKills(): Mutant[] {
    const doubted = [...this.#kills].filter(([, test]) => this.#tests.has(test)).map(([mutant]) => mutant);
    for (const mutant of doubted) this.#kills.delete(mutant);
    return doubted;
  }
}
