import { withLoopLock } from "../../operations/fix/loop-lock.ts";
import { featureCommand } from "../commands.ts";
import { type FeatureRef, openFeature } from "../locate.ts";
import { updateState } from "../state.ts";
import { commitState } from "./commit.ts";
import type { StateUpdateResult } from "./state-update.ts";

/** Puts a feature aside, or takes it up again. A loop that is running would undo that, so it is refused beside one. */
export async function setFeaturePaused(options: FeatureRef, isPaused: boolean): Promise<StateUpdateResult> {
  const feature = await openFeature(options);
  return withLoopLock(feature.project.repository, async () => {
    await updateState(feature, (state) => {
      state.pipelineStatus = isPaused ? "paused" : "active";
    });
    const message = isPaused
      ? `${feature.name} is paused. To go on: ${featureCommand("resume", feature)}`
      : `${feature.name} is active. Next: ${featureCommand("next", feature)}`;
    return { message, warnings: [], ...(await commitState(feature, isPaused ? "pause" : "resume")) };
  });
}
