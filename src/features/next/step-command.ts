import { quote } from "../../core/shell.ts";
import { featureCommand, stateCommand, verifyCommand } from "../commands.ts";
import type { FeatureState } from "../formats.ts";
import type { Feature } from "../locate.ts";
import { STAGES, type StageName } from "../stages.ts";
import { blockingRequest, type StepAction } from "./step.ts";

/** The command that takes the step or, where the work comes first, that records it. */
export function commandFor(
  feature: Feature,
  state: FeatureState,
  { action, stage }: { action: StepAction; stage: StageName },
): string {
  const isEntered = state.stages[STAGES[stage].id]?.status === "in-progress";
  const target = quote(blockingRequest(state)?.target ?? "");
  return {
    write: stateCommand(isEntered ? "complete" : "enter", feature, stage),
    build: featureCommand("loop", feature),
    verify: verifyCommand(feature, stage),
    fix: `${stateCommand("verify", feature, stage)} --status findings-applied`,
    "revise-epic": `${stateCommand("ecr", feature)} --target ${target} --status applied`,
  }[action];
}
