import { quote } from "../../core/shell.ts";
import type { FeatureState } from "../formats.ts";
import { argumentsFor, type Feature } from "../locate.ts";
import { STAGES, type StageName } from "../stages.ts";
import { type Action, blockingRequest } from "./step.ts";

export function verb(name: string, feature: Feature): string {
  return `proofmark feature ${name} ${argumentsFor(feature)}`;
}

export function stateVerb(name: string, feature: Feature, stage: StageName): string {
  return `proofmark feature ${name} --feature ${argumentsFor(feature)} --stage ${stage}`;
}

/** The command that takes the step or, where the work comes first, that records it. */
export function commandFor(
  feature: Feature,
  state: FeatureState,
  { action, stage }: { action: Action; stage: StageName },
): string {
  const isEntered = state.stages[STAGES[stage].id]?.status === "in-progress";
  return {
    write: stateVerb(isEntered ? "state-complete" : "state-enter", feature, stage),
    build: verb("loop", feature),
    verify: `proofmark feature verify ${feature.name} ${stage}${feature.epic ? ` --epic ${feature.epic}` : ""}`,
    fix: `${stateVerb("state-verify", feature, stage)} --status findings-applied`,
    "revise-epic": `proofmark feature state-ecr --feature ${argumentsFor(feature)} --target ${quote(blockingRequest(state)?.target ?? "")} --status applied`,
  }[action];
}
