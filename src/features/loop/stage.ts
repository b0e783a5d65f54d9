import fs from "node:fs";
import { UsageError } from "../../core/errors.ts";
import { manifestFileOf, readManifest } from "../epic/manifest.ts";
import { shown } from "../json-file.ts";
import type { Feature, FeatureRef } from "../locate.ts";
import { completeStage, enterStage } from "../record/progress.ts";
import { STAGES } from "../stages.ts";
import { readState, stateFileOf } from "../state.ts";
import { commit } from "./commit.ts";
import { headOf } from "./iterate.ts";
import type { Session } from "./session.ts";

/** Nobody wants a builder at work on what the team has put aside. Under `force`, gives the warning instead. */
export function refuseIdle(feature: Feature, force: boolean | undefined): string[] {
  const { name, epic, project } = feature;
  const owners = [
    {
      name,
      status: readState(feature).pipelineStatus,
      remedy: `Set "pipelineStatus" to "active" in ${shown(project, stateFileOf(feature))}`,
    },
    {
      name: `The epic ${epic}`,
      status: epic && fs.existsSync(manifestFileOf(project, epic)) && readManifest(project, epic).status,
      remedy: `Run "proofmark feature epic set-status ${epic} active"`,
    },
  ];
  const idle = owners.find(({ status }) => status === "paused" || status === "abandoned");
  if (!idle) return [];
  const fact = `${idle.name} is ${idle.status}.`;
  if (force) return [fact];
  throw new UsageError(fact, `${idle.remedy}, or give --force.`);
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
