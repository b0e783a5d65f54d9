/** The property of `globalThis`, and of `process`, where instrumented code looks for its switchboard. */
export const SWITCHBOARD = "__proofmarkSwitchboard";

/** Where there is no switchboard, as in a child process, this variable holds the id of the mutant to turn on. */
export const MUTANT_VARIABLE = "PROOFMARK_MUTANT";

/** Holds the test file that is running, so that a child process can say on whose behalf it reached a mutant. */
export const TEST_FILE_VARIABLE = "PROOFMARK_TEST_FILE";

/** What instrumented code calls. */
export interface MutantSwitches {
  /** Whether the mutant is on. `loaded` is false until the top-level code of the mutant's file has finished. */
  isOn(id: number, loaded: boolean): boolean;
  /** Called on each turn of a loop. */
  turn(): void;
}

/** What instrumented code did over some stretch of time. */
export interface SwitchUsage {
  /** The mutants whose sites ran. */
  reached: number[];
  /** How often each of them ran, by id. */
  hits: Record<number, number>;
  /** Those of them that ran while their own file was loading. */
  atLoad: number[];
  /** Switches passed and loop turns taken. */
  steps: number;
}

/** The run-time half of instrumented code: it turns one mutant on, records coverage, and breaks endless loops. */
export class Switchboard implements MutantSwitches {
  /** Whether the step limit was passed since `select`. The code under test may have caught the error. */
  runaway = false;
  /** Whether the selected mutant's site has run since `select`. */
  fired = false;
  /** Called once when the limit is passed, before the error is thrown. */
  onRunaway?: () => void;
  #selected = 0;
  #limit = Number.POSITIVE_INFINITY;
  #steps = 0;
  #hits = new Map<number, number>();
  #atLoad = new Set<number>();

  /** Turns on one mutant, or none for 0, here and in the processes and threads that start from now on. */
  select(id: number, stepLimit = Number.POSITIVE_INFINITY): void {
    this.#selected = id;
    this.#limit = stepLimit;
    this.#steps = 0;
    this.runaway = false;
    this.fired = false;
    process.env[MUTANT_VARIABLE] = String(id);
  }

  isOn(id: number, loaded: boolean): boolean {
    this.turn();
    if (this.#selected === 0) {
      this.#hits.set(id, (this.#hits.get(id) ?? 0) + 1);
      if (!loaded) this.#atLoad.add(id);
    }
    if (id !== this.#selected) return false;
    this.fired = true;
    return true;
  }

  turn(): void {
    if (++this.#steps <= this.#limit) return;
    if (!this.runaway) {
      this.runaway = true;
      this.onRunaway?.();
    }
    throw new Error("Proofmark stopped a mutant that seems to run for ever.");
  }

  /** The usage since the last call. Coverage is recorded only while no mutant is on. */
  drain(): SwitchUsage {
    const usage = {
      reached: [...this.#hits.keys()],
      hits: Object.fromEntries(this.#hits),
      atLoad: [...this.#atLoad],
      steps: this.#steps,
    };
    this.#hits = new Map();
    this.#atLoad = new Set();
    this.#steps = 0;
    return usage;
  }
}

/** This realm's switchboard, made on first use. Call it before any instrumented file runs. */
export function switchboard(): Switchboard {
  const board: Switchboard = Reflect.get(globalThis, SWITCHBOARD) ?? new Switchboard();
  // Not enumerable, so that a test runner's check for leaked globals does not see it.
  for (const holder of [globalThis, process]) {
    Object.defineProperty(holder, SWITCHBOARD, { value: board, configurable: true });
  }
  return board;
}

/** How many steps a mutant may take where the unmutated code took `steps`. */
export function stepLimit(steps: number): number {
  return 100 * steps + 1_000_000;
}
