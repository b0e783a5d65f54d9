import type { Finding } from "../core/finding.ts";
import type { GateResult } from "../core/gates.ts";
import { type GateOutcome, rowOf } from "./outcome.ts";
import type { GateStep } from "./plan.ts";

/** The rule by which `integrity` guesses, from syntax alone, that an expectation was not meant to change. */
const GUESS = "expected-value-edited";

/**
 * Withdraws the guess for each file whose old tests have since run on the new source. It is made first and
 * withdrawn later, so that it still stands if they cannot run. A shard that leaves them to the first leaves
 * it the guess too.
 */
export function withoutAnsweredGuesses<Outcome extends GateOutcome & { step: GateStep; result: GateResult }>(
  outcomes: readonly Outcome[],
): Outcome[] {
  const behaviour = outcomes.find(({ step }) => step.gate === "behaviour");
  const isLeftToFirst = (behaviour?.step.share?.index ?? 1) > 1;
  const stands = ({ rule, file }: Finding): boolean =>
    rule !== GUESS || !(isLeftToFirst || behaviour?.result.answered?.includes(file));
  return outcomes.map((outcome) => {
    const { step, result, row } = outcome;
    const findings = outcome.findings.filter(stands);
    if (findings.length === outcome.findings.length) return outcome;
    return { ...outcome, findings, row: rowOf(step.gate, result, findings, row.ms) };
  });
}
