import { messageOf } from "../../../core/errors.ts";
import type { GateResult } from "../../../core/gates.ts";
import type { Claim } from "../../../core/review/claim.ts";
import type { ReviewSummary } from "../../../core/review/summary.ts";
import { failed, idle, type LaneContext, type LaneResult } from "./lane.ts";
import { NO_BUNDLE, runOverseer } from "./overseer.ts";
import { checkProse, NO_PROSE } from "./prose.ts";
import { runShadow } from "./shadow.ts";

/**
 * Adds the advisory lanes to a review's result. They come after it, so that they cannot use up its budget,
 * and they leave its findings alone. `shadowed` holds the claims that it set aside.
 */
export async function runAdvisoryLanes(
  real: GateResult,
  lane: LaneContext,
  shadowed: Claim[] = [],
): Promise<GateResult> {
  const attempt = async (run: (lane: LaneContext) => Promise<LaneResult>): Promise<LaneResult> =>
    real.halted
      ? { record: idle("The review is halted.") }
      : run(lane).catch((error) => ({ record: failed(messageOf(error)) }));
  const [prose, overseer] = await Promise.all([attempt(checkProse), attempt(runOverseer)]);
  const shadow = await runShadow(real, shadowed, lane);

  // With no code to review and no lane at work, there was no review to give an account of.
  const isIdle = [prose, overseer].every(({ record }) => record === NO_PROSE || record === NO_BUNDLE);
  if (!real.review && isIdle) return real;

  const summary = real.review ?? emptySummary(lane);
  const { calls, tokens } = lane.client.usage;
  const review: ReviewSummary = {
    ...summary,
    calls,
    tokens,
    advisory: [...(prose.advice ?? []), ...(overseer.advice ?? [])],
    lanes: { prose: prose.record, overseer: overseer.record, shadow },
    warnings: [...new Set([...summary.warnings, ...lane.client.warnings, ...(overseer.warnings ?? [])])],
  };
  const fault = shadow.status === "failed" && shadow.reason;
  return {
    ...real,
    ...(fault && { faults: [...(real.faults ?? []), fault] }),
    cached: real.cached && calls === 0,
    review,
  };
}

/** The summary of a change that holds no code. */
function emptySummary({ context, client }: LaneContext): ReviewSummary {
  const { profile } = context.config;
  return {
    profile,
    cleanCycles: 0,
    round: 1,
    ...client.usage,
    models: [],
    advisory: [],
    dropped: [],
    warnings: [],
  };
}
