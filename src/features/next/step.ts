import type { FeatureState, VerifyEntry } from "../formats.ts";
import { FEATURE_STAGES, type FeatureStage, STAGES, type StageName, verifyIdOf } from "../stages.ts";

export type StepAction = "write" | "build" | "verify" | "fix" | "revise-epic";
export type FeatureStep = { action: StepAction; stage: StageName } | { action: "done"; stage: null };

/** The one next step. `edited` has the stages whose artifacts changed after they were verified. */
export function nextStep(state: FeatureState, edited: readonly StageName[] = []): FeatureStep {
  const statusOf = (stage: FeatureStage): string | undefined => state.stages[stage.id]?.status;
  const written = FEATURE_STAGES.filter((stage) => stage.token && statusOf(stage) === "complete");

  const faulted = written.find((stage) => stageVerificationStatus(state, stage) === "findings");
  if (faulted) return { action: "fix", stage: faulted.name };

  // To build on a stage that was never verified is to have passed over its verification.
  const owed = written.find((stage) => {
    const standing = stageVerificationStatus(state, stage);
    if (standing === "never") return stage === written.at(-1);
    return standing === "owed" || edited.includes(stage.name);
  });
  if (owed) return { action: "verify", stage: owed.name };

  if (blockingRequest(state)) return { action: "revise-epic", stage: "epic" };

  const open = FEATURE_STAGES.find(
    (stage) => statusOf(stage) !== "complete" && statusOf(stage) !== "skipped",
  );
  if (!open) return { action: "done", stage: null };
  return { action: open === STAGES.loop ? "build" : "write", stage: open.name };
}

export function blockingRequest({ epicChangeRequests }: FeatureState): { target: string } | undefined {
  return epicChangeRequests?.find(({ status, blocksCurrent }) => status === "open" && blocksCurrent);
}

function stageVerificationStatus(state: FeatureState, stage: FeatureStage): VerificationStatus {
  return verificationStatus(state.stages[verifyIdOf(stage)], state.stages[stage.id]?.version);
}

type VerificationStatus = "settled" | "findings" | "owed" | "never";

/** What a verification means for the version that stands now. One of another version decides nothing. */
export function verificationStatus(
  entry: VerifyEntry | undefined,
  version: number | undefined,
): VerificationStatus {
  const isCurrent = version === undefined || (entry?.verifiedStageVersion ?? version) === version;
  const statuses = new Map<string | undefined, VerificationStatus>([
    ["passed", isCurrent ? "settled" : "owed"],
    ["findings-reported", isCurrent ? "findings" : "owed"],
    ["findings-applied", "owed"],
    ["auto-verify-pending", "owed"],
    ["skipped", "settled"],
  ]);
  return statuses.get(entry?.status) ?? "never";
}
