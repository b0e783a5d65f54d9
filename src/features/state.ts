import path from "node:path";
import * as z from "zod/mini";
import { UsageError } from "../core/errors.ts";
import { readJson, repoPath, updateJson } from "./files.ts";
import {
  EPIC_STATE_FILE,
  type EpicState,
  type FeatureState,
  now,
  STAGE_STATUSES,
  STATE_FILE,
} from "./formats.ts";
import { type Feature, featureAt } from "./locate.ts";
import type { FeatureProject } from "./project.ts";
import { STAGES } from "./stages.ts";

// feature-forge writes null for much that is absent.
const whole = z.int("a whole number").check(z.nonnegative("a whole number"));
const stageEntry = z.object({
  status: z.enum(STAGE_STATUSES),
  version: z.nullish(whole),
  artifacts: z.nullish(z.array(z.string())),
  basedOnVersions: z.nullish(z.record(z.string(), whole)),
});
const verifyEntry = z.object({
  findingsFile: z.nullish(z.string()),
  artifactDigests: z.nullish(z.record(z.string(), z.string())),
});
const stages = z.object(
  Object.fromEntries(
    Object.values(STAGES).flatMap(({ id, token }) => [
      [id, z.nullish(stageEntry)],
      ...(token ? [[`forge-verify-${token}`, z.nullish(verifyEntry)]] : []),
    ]),
  ),
);
/** feature-forge gives its state files no version, so one that has none is of the first. */
const schemaVersion = z.nullish(
  z.custom((value) => `${value}` === "1", "1, the only version that this Proofmark reads"),
);
const FEATURE_STATE = z.object({
  schemaVersion,
  stages,
  pipelineStatus: z.nullish(z.enum(["active", "paused", "abandoned"])),
  currentStage: z.nullish(z.string()),
  epic: z.nullish(z.string()),
  branch: z.nullish(z.string()),
  notes: z.nullish(z.string()),
  deferredDecisions: z.nullish(z.array(z.object({ question: z.string() }))),
  epicChangeRequests: z.nullish(z.array(z.object({}))),
});
const EPIC_STATE = z.object({ schemaVersion, stages });

export function stateFileOf({ dir }: Feature): string {
  return path.join(dir, STATE_FILE);
}

export function readState(feature: Feature): FeatureState {
  return readJson<FeatureState>(feature.project, stateFileOf(feature), FEATURE_STATE) ?? missing(feature);
}

/** One locked, atomic write. `edit` changes the state in place; if it throws, nothing is written. */
export function updateState(feature: Feature, edit: (state: FeatureState) => void): Promise<FeatureState> {
  return updateJson<FeatureState>(feature.project, stateFileOf(feature), FEATURE_STATE, (current) => {
    const state = current ?? missing(feature);
    edit(state);
    return { ...state, updatedAt: now() };
  });
}

/** Gives a feature its first state file. One that it has already is kept. */
export function createState(feature: Feature, branch?: string): Promise<FeatureState> {
  const { project, name, epic } = feature;
  const time = now();
  const first: FeatureState = {
    ...(epic && { epic }),
    feature: name,
    createdAt: time,
    updatedAt: time,
    currentStage: STAGES.prd.id,
    pipelineStatus: "active",
    keepsEvidence: true,
    stages: epic ? { [STAGES.epic.id]: { status: "complete" as const, version: 1, completedAt: time } } : {},
    ...(branch && { branch }),
  };
  return updateJson<FeatureState>(
    project,
    stateFileOf(feature),
    FEATURE_STATE,
    (current) => current ?? first,
  );
}

export function readEpicState(project: FeatureProject, epic: string): EpicState | undefined {
  return readJson(project, path.join(featureAt(project, epic).dir, EPIC_STATE_FILE), EPIC_STATE);
}

export function updateEpicState(
  project: FeatureProject,
  epic: string,
  edit: (state: EpicState) => void,
): Promise<EpicState> {
  const file = path.join(featureAt(project, epic).dir, EPIC_STATE_FILE);
  return updateJson<EpicState>(project, file, EPIC_STATE, (current) => {
    const state = current ?? { epic, updatedAt: now(), stages: {} };
    edit(state);
    return { ...state, updatedAt: now() };
  });
}

function missing(feature: Feature): never {
  throw new UsageError(
    `${repoPath(feature.project, stateFileOf(feature))} is missing.`,
    "Restore it from git.",
  );
}
