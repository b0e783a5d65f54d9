import { GATES, type GateName, type GateResult } from "../core/gates.ts";
import { postponed } from "../core/policy.ts";
import type { PipelineRun } from "./run-gate.ts";

/** Long enough for a quick tool to add its findings to the same report. */
const GRACE_MS = 2000;

/** Brings a run's time limit forward once a gate blocks. Only the trial of a deleted test could lift that, and it is slow. */
export function endingOnBlock(run: PipelineRun): PipelineRun {
  if (!run.timeUp) return run;
  const blocked = new AbortController();
  return {
    ...run,
    timeUp: AbortSignal.any([run.timeUp, blocked.signal]),
    emit(event): void {
      if (event.kind === "finished" && event.row.result === "FAIL")
        setTimeout(() => blocked.abort(), GRACE_MS).unref();
      run.emit(event);
    },
  };
}

/** Under a time limit the scans always finish, tools are stopped when it is reached, and no model is asked. */
export async function withinTimeLimit(
  run: PipelineRun,
  gate: GateName,
  work: (run: PipelineRun) => Promise<GateResult>,
): Promise<GateResult> {
  const { timeUp, config, signal } = run;
  const { kind } = GATES[gate];
  const isIdle = gate === "smoke" && !config.smoke.command && !config.smoke.generate;
  if (!timeUp || kind === "scan" || isIdle) return work(run);

  const hasModel = Object.keys(config.models).length > 0 || config.review.model !== undefined;
  if (kind === "model") return hasModel ? postponed() : work(run);
  const asksModel = (gate === "tests" && config.test.draft) || (gate === "smoke" && config.smoke.generate);
  if (hasModel && asksModel) return postponed();
  try {
    // When the time is up already, a remembered result is still given.
    return await work({ ...run, signal: AbortSignal.any([signal, timeUp]) });
  } catch (error) {
    if (signal.aborted || !timeUp.aborted) throw error;
    return postponed();
  }
}
