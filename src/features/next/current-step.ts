import { readBacklog } from "../backlog.ts";
import type { FeatureState } from "../formats.ts";
import type { Feature } from "../locate.ts";
import { STAGES, type StageName } from "../stages.ts";
import { traceFeature } from "../trace.ts";
import { type FeatureStep, MEND_DELIVERY, nextStep } from "./step.ts";

/** `nextStep`, held against the documents, which may have grown since the loop was complete. It runs nothing. */
export function currentStep(
  feature: Feature,
  state: FeatureState,
  edited: readonly StageName[],
): FeatureStep {
  const loop = state.stages[STAGES.loop.id];
  if (loop?.status !== "complete") return nextStep(state, edited);
  const items = readBacklog(feature)?.items ?? [];
  if (items.some(({ status }) => status !== "done")) {
    const stages = { ...state.stages, [STAGES.loop.id]: { ...loop, status: "in-progress" } };
    return nextStep({ ...state, stages }, edited);
  }
  const step = nextStep(state, edited);
  const isUntraced =
    step.action === "done" && traceFeature(feature, items).some((one) => !one.specs[0] || !one.items[0]);
  return isUntraced ? MEND_DELIVERY : step;
}
