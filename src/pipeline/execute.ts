import { whyUnconfigured } from "../config/unconfigured.ts";
import { deferred } from "../core/deferred.ts";
import type { Finding } from "../core/finding.ts";
import { toFindings } from "../core/fingerprint.ts";
import { faulted, GATES, type GateName, type GateResult, skipped } from "../core/gates.ts";
import { isBlocking } from "../core/policy.ts";
import { linesOf } from "../core/text.ts";
import { applyWaivers } from "../core/waiver.ts";
import { awaitsTrial, withoutAnsweredGuesses } from "./guesses.ts";
import { maskFor } from "./masking.ts";
import { withoutInherited } from "./merge-in-progress.ts";
import { type GateOutcome, rowOf } from "./outcome.ts";
import type { GateStep } from "./plan.ts";
import { type HandOverListener, type PipelineRun, runGate } from "./run-gate.ts";
import { endingOnBlock, withinTimeLimit } from "./time-limit.ts";

export interface ExecutedStep extends GateOutcome {
  step: GateStep;
  result: GateResult;
}

/**
 * Runs a plan, each gate as soon as those that it waits for are done. If the run is aborted, every gate first gets
 * to end its processes, and those that had not finished are undecided.
 */
export async function execute(run: PipelineRun, steps: readonly GateStep[]): Promise<ExecutedStep[]> {
  const timed = endingOnBlock(run);
  const outcomes = new Map<GateName, Promise<ExecutedStep>>();
  const interims = new Map<GateName, Promise<ExecutedStep>>();
  for (const step of steps) {
    const { wholeMerge, overlaps } = GATES[step.gate];
    const own = wholeMerge ? { ...timed, ...run.wholeMerge } : timed;
    const awaited = step.after.flatMap(
      (gate) => (overlaps?.includes(gate) ? interims : outcomes).get(gate) ?? [],
    );
    const { promise: handedOver, resolve } = deferred<GateResult>();
    const outcome = Promise.all(awaited)
      .then((earlier) => executeStep(own, step, withoutAnsweredGuesses(earlier), steps, resolve))
      .catch((error: unknown) => (run.signal.aborted ? interrupted(run, step) : Promise.reject(error)));
    outcomes.set(step.gate, outcome);
    interims.set(
      step.gate,
      Promise.race([outcome, handedOver.then((result) => judged(own, step, result, 0))]),
    );
  }
  await Promise.allSettled([...outcomes.values(), ...interims.values()]);
  return withoutAnsweredGuesses(await Promise.all(outcomes.values()));
}

function interrupted({ config }: PipelineRun, step: GateStep): ExecutedStep {
  const skip = step.skip ?? whyUnconfigured(step.gate, config);
  const result = skip ? skipped(skip) : faulted("the run was interrupted before this gate finished");
  return { row: rowOf(step.gate, result, [], 0), findings: [], waived: [], step, result };
}

async function executeStep(
  run: PipelineRun,
  step: GateStep,
  earlier: readonly GateOutcome[],
  steps: readonly GateStep[],
  onHandOver: HandOverListener,
): Promise<ExecutedStep> {
  run.signal.throwIfAborted();
  const started = performance.now();
  const result = await withSecretsInBookkeeping(
    run,
    step,
    await resultOf(run, step, earlier, steps, onHandOver),
  );
  const outcome = await judged(run, step, result, Math.round(performance.now() - started));
  run.emit({ kind: "finished", row: outcome.row });
  return outcome;
}

async function judged(
  run: PipelineRun,
  step: GateStep,
  result: GateResult,
  ms: number,
): Promise<ExecutedStep> {
  const { findings, waived } = applyWaivers(await findingsOf(run, step, result), run.waivers);
  return { row: rowOf(step.gate, result, findings, ms), findings, waived, step, result };
}

async function resultOf(
  run: PipelineRun,
  step: GateStep,
  earlier: readonly GateOutcome[],
  steps: readonly GateStep[],
  onHandOver: HandOverListener,
): Promise<GateResult> {
  if (step.skip) return skipped(step.skip);
  const blocker = earlier
    .filter(({ row }) => row.result === "FAIL" && step.needs.includes(row.gate))
    .find((failed) => !awaitsTrial(failed, step, steps));
  if (blocker) return skipped(`not run, because ${blocker.row.gate} failed`);

  run.emit({ kind: "started", gate: step.gate });
  const found = earlier.flatMap((outcome) => outcome.findings);
  return withinTimeLimit(run, step.gate, async (timed) =>
    withoutInherited(timed, step, await runGate(timed, step, run.change, found, onHandOver), found),
  );
}

/** Proofmark's own records are no part of the change, but a secret pasted into one would be committed all the same. */
async function withSecretsInBookkeeping(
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

async function findingsOf(
  run: PipelineRun,
  { gate, mode }: GateStep,
  result: GateResult,
): Promise<Finding[]> {
  const texts = await run.head.readAll(result.findings.map((finding) => finding.file));
  const lines = new Map([...texts].map(([file, text]) => [file, linesOf(maskFor(run.change)(text))]));
  return toFindings(result.findings, {
    gate,
    linesOf: (file) => lines.get(file) ?? [],
    isBlocking: (observation) => isBlocking(observation, mode, run.config.profile),
  });
}
