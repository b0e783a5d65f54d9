// The commands that messages and briefs tell the user to run.
import type { StageName } from "./stages.ts";

interface FeatureName {
  name: string;
  epic: string | undefined;
}

/** For a verb that takes the feature as its argument: `proofmark feature next invoices --epic billing`. */
export function featureCommand(verb: string, feature: FeatureName): string {
  return `proofmark feature ${verb} ${feature.name}${epicOption(feature)}`;
}

/** For a verb that takes it as an option: `proofmark feature state-enter --feature invoices --stage prd`. */
export function stateCommand(verb: string, feature: FeatureName, stage?: StageName): string {
  return featureCommand(`state-${verb} --feature`, feature) + (stage ? ` --stage ${stage}` : "");
}

export function verifyCommand(feature: FeatureName, stage: StageName): string {
  return `proofmark feature verify ${feature.name} ${stage}${epicOption(feature)}`;
}

export function confirmCommand(feature: FeatureName, item: string): string {
  return `proofmark feature confirm ${feature.name} ${item}${epicOption(feature)} --why TEXT`;
}

function epicOption({ epic }: FeatureName): string {
  return epic === undefined ? "" : ` --epic ${epic}`;
}
