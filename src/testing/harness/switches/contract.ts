/** The property of `globalThis`, and of `process`, where instrumented code looks for its switchboard. */
export const SWITCHBOARD = "__proofmarkSwitchboard";

/** Where there is no switchboard, as in a child process, this variable holds the id of the mutant to turn on. */
export const MUTANT_VARIABLE = "PROOFMARK_MUTANT";

/** What instrumented code calls. */
export interface MutantSwitches {
  /** Whether the mutant is on. `loaded` is false until the top-level code of the mutant's file has finished. */
  isOn(id: number, loaded: boolean): boolean;
  /** Called on each turn of a loop. */
  turn(): void;
}
