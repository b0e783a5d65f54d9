import { UsageError } from "../../core/errors.ts";
import { verifyCommand } from "../commands.ts";
import { type FeatureState, VERIFY_STATUSES, type VerifyStatus } from "../formats.ts";
import { type Feature, type FeatureRef, openFeature } from "../locate.ts";
import { type FeatureStage, stageNamed, verifyIdOf } from "../stages.ts";
import { editedSinceVerified } from "../staleness.ts";
import { readState } from "../state.ts";

type VerifyCase = VerifyStatus | "never";

export interface VerifyState {
  case: VerifyCase;
  verified: boolean;
  stale: boolean;
  message: string;
  nextCommand: string | null;
  /** The artifacts that changed after the pass. */
  edited: string[];
  warnings: string[];
}

const DESCRIPTIONS: Record<VerifyCase, string> = {
  passed: "passed its verification",
  "findings-reported": "has findings that are not fixed yet",
  "findings-applied": "was fixed after its verification, and has not been verified again",
  "auto-verify-pending": "is due for an automatic verification that has not run",
  skipped: "had its verification skipped",
  never: "has never been verified",
};

/** What the state file says of a stage's verification, whatever the version. It writes nothing. */
export async function verifyState(options: FeatureRef & { stage: string }): Promise<VerifyState> {
  const stage = stageNamed(options.stage);
  if (stage.name === "epic") {
    throw new UsageError(
      "An epic's verification is not in a feature's state.",
      "Name prd, tech, specs, backlog or loop.",
    );
  }
  const id = verifyIdOf(stage);
  const feature = await openFeature(options);
  let state: FeatureState;
  try {
    state = readState(feature);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return answer(feature, stage, "never", [], [error.message]);
  }
  const status = state.stages[id]?.status ?? "pending";
  const known = VERIFY_STATUSES.find((name) => name === status);
  const warnings =
    known || status === "pending" ? [] : [`${id} has the unknown status ${JSON.stringify(status)}.`];
  if (state.stages[id]?.mechanicalOnly) warnings.push("Only the mechanical checks ran: no model read it.");
  return answer(feature, stage, known ?? "never", await editedSinceVerified(feature, state, stage), warnings);
}

function answer(
  feature: Feature,
  stage: FeatureStage,
  found: VerifyCase,
  edited: string[],
  warnings: string[],
): VerifyState {
  const command = verifyCommand(feature, stage.name);
  const since =
    edited.length > 0 ? `, but was edited since: ${edited.join(", ")}. Run "${command}" again` : "";
  return {
    case: found,
    verified: found === "passed",
    stale: found === "findings-applied",
    message: `The ${stage.name} stage of ${feature.name} ${DESCRIPTIONS[found]}${since}.`,
    nextCommand: found === "passed" ? null : command,
    edited,
    warnings,
  };
}
