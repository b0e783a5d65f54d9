import type { GateResult } from "../core/gates.ts";
import type { GateStep } from "./plan.ts";
import { type PipelineRun, runGate } from "./run-gate.ts";

/** Proofmark's own records are no part of the change, but a secret pasted into one would be committed all the same. */
export async function withSecretsInBookkeeping(
  run: PipelineRun,
  step: GateStep,
  result: GateResult,
): Promise<GateResult> {
  if (step.gate !== "secrets" || !run.bookkeeping || run.config.gates.secrets === "off") return result;
  const { findings, faults = [] } = await runGate(run, step, run.bookkeeping, []);
  if (findings.length === 0 && faults.length === 0) return result;
  return {
    ...result,
    skipped: undefined,
    findings: [...result.findings, ...findings],
    faults: [...(result.faults ?? []), ...faults],
  };
}
