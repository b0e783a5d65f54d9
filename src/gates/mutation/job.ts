import type { MutantBatch } from "./strategy.ts";

/** What trying mutants against one suite takes, by either path. */
export type MutationJob = Omit<MutantBatch, "workspace" | "lines" | "exhaustive">;

/** Why a suite can say nothing about mutants, with the remedy. */
export class UnusableSuiteError extends Error {
  /** "lack" is something that the project does not have. The others make the tests' word worthless. */
  readonly kind: "lack" | "baseline" | "copy";

  constructor(kind: UnusableSuiteError["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
}

/** The budget has ended. A message, if there is one, suggests why. */
export class BudgetEndedError extends Error {}
