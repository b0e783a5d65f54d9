import type { Finding } from "../core/finding.ts";
import type { GateResult } from "../core/gates.ts";
import { type DeletionTrial, isDeletedTest } from "../core/mutation/deletion.ts";
import { type GateOutcome, rowOf } from "./outcome.ts";
import type { GateStep } from "./plan.ts";

/** The rule by which `integrity` guesses, from syntax alone, that an expectation was not meant to change. */
const GUESS = "expected-value-edited";

type StepOutcome = GateOutcome & { step: GateStep; result: GateResult };

/**
 * Settles the guesses on which code has since run. They are made first and withdrawn later, so that they still
 * stand if nothing can run. A shard that leaves the runs to the first leaves it the guesses too.
 */
export function withoutAnsweredGuesses<Outcome extends StepOutcome>(outcomes: readonly Outcome[]): Outcome[] {
  const [behaviour, mutation] = ["behaviour", "mutation"].map((gate) =>
    outcomes.find(({ step }) => step.gate === gate),
  );
  const isLeftToFirst = (outcome?: Outcome): boolean => (outcome?.step.share?.index ?? 1) > 1;
  const settle = (finding: Finding): Finding | [] => {
    const { rule, file } = finding;
    if (rule === GUESS)
      return isLeftToFirst(behaviour) || behaviour?.result.answered?.includes(file) ? [] : finding;
    if (!isDeletedTest(finding)) return finding;
    const trial = mutation?.result.deletions?.find((one) => one.file === file);
    if (isLeftToFirst(mutation) || trial?.outcome === "kept") return [];
    return trial ? withEvidence(finding, trial) : finding;
  };
  return outcomes.map((outcome) => {
    const { step, result, row } = outcome;
    if (step.gate !== "integrity") return outcome;
    const findings = outcome.findings.flatMap(settle);
    return { ...outcome, findings, row: rowOf(step.gate, result, findings, row.ms) };
  });
}

/** A loss that has been shown is a warning, whatever reason the change gives. */
function withEvidence(finding: Finding, { outcome, evidence }: DeletionTrial): Finding {
  if (outcome === "unknown") return { ...finding, detail: evidence };
  return {
    ...finding,
    severity: finding.severity === "P3" ? "P2" : finding.severity,
    issue: `${finding.issue} ${evidence}`,
    suggestion: "Restore the test, or make another test fail on that break.",
  };
}

/** Whether a gate fails only by guesses that `mutation` has yet to try. The gates up to that one then still run. */
export function awaitsTrial({ findings }: GateOutcome, step: GateStep, steps: readonly GateStep[]): boolean {
  const willTry = steps.some(({ gate, skip }) => gate === "mutation" && !skip);
  return (
    willTry &&
    !step.after.includes("mutation") &&
    findings.filter(({ blocking }) => blocking).every(isDeletedTest)
  );
}
