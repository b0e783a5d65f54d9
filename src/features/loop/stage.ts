import { UsageError } from "../../core/errors.ts";
import { idleOwners } from "../idle.ts";
import type { Feature, FeatureRef } from "../locate.ts";
import { completeStage, enterStage } from "../record/progress.ts";
import { STAGES } from "../stages.ts";
import { readState } from "../state.ts";
import { commit } from "./commit.ts";
import { headOf } from "./iterate.ts";
import type { Session } from "./session.ts";

/** Nobody wants a builder at work on what the team has put aside. Under `force`, gives the warning instead. */
export function refuseIdle(feature: Feature, force: boolean | undefined): string[] {
  const owners = idleOwners(feature);
  const [idle] = owners;
  if (idle && !force) throw new UsageError(idle.fact, `${idle.remedy}, or give --force.`);
  return owners.map(({ fact }) => fact);
}

/** Consent to the loop is consent to enter its stage again, for items that were added after it was complete. */
export async function openStage({ feature, warnings }: Session, force: boolean | undefined): Promise<void> {
  warnings.push(
    ...(await enterStage({ ...loopStageOf(feature), force, consent: async () => true })).warnings,
  );
}

/** Completes the stage if that is due, and commits the records that no item's commit has carried. */
export async function closeStage(
  session: Session,
  isAllDone: boolean,
  force: boolean | undefined,
): Promise<void> {
  const { feature, repository, warnings } = session;
  if (isAllDone && readState(feature).stages[STAGES.loop.id]?.status !== "complete") {
    warnings.push(...(await completeStage({ ...loopStageOf(feature), force })).warnings);
  }
  await commit(session, (await headOf(repository)).tree, "record the loop's progress");
}

function loopStageOf({ name, epic, project }: Feature): FeatureRef & { stage: string } {
  return { feature: name, epic, cwd: project.root, stage: STAGES.loop.name };
}
