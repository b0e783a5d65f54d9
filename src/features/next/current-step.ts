import { readBacklog } from "../backlog.ts";
import type { FeatureState } from "../formats.ts";
import type { Feature } from "../locate.ts";
import { FEATURE_STAGES, STAGES, type StageName } from "../stages.ts";
import { editedSinceVerified } from "../staleness.ts";
import { traceFeature } from "../trace.ts";
import { type FeatureStep, nextStep } from "./step.ts";

/** Every stage is complete, but the chain of evidence does not hold. */
export const MEND_DELIVERY = { action: "fix", stage: "loop" } as const;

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

/** As `currentStep`, with the artifacts that were edited after they passed, whichever tool recorded that. */
export async function checkedStep(
  feature: Feature,
  state: FeatureState,
): Promise<{ step: FeatureStep; edited: string[] }> {
  const edits = await Promise.all(FEATURE_STAGES.map((stage) => editedSinceVerified(feature, state, stage)));
  const stages = FEATURE_STAGES.filter((_, index) => edits[index]?.length).map(({ name }) => name);
  return { step: currentStep(feature, state, stages), edited: edits.flat() };
}
