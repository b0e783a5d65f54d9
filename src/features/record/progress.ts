import { UsageError } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import {
  artifactFile,
  artifactName,
  artifactsOf,
  docsDirOf,
  isWritten,
  NUMBERED_SPEC,
} from "../artifacts.ts";
import { readBacklog } from "../backlog.ts";
import { findTopicBranch } from "../branches.ts";
import { featureCommand, stateCommand } from "../commands.ts";
import { repoPath } from "../files.ts";
import { type FeatureState, now, type StageEntry } from "../formats.ts";
import { type Feature, openFeature } from "../locate.ts";
import { FEATURE_STAGES, type FeatureStage, STAGES, type StageName } from "../stages.ts";
import { markStale } from "../staleness.ts";
import { readState, updateState } from "../state.ts";
import { commitStage } from "./commit.ts";
import { type StageRef, type StateUpdateResult, stageOf, unlessForced } from "./state-update.ts";

/** Starts a stage. One that is complete is entered again only with `force`, or if `consent` gives it. */
export async function enterStage(
  options: StageRef & { consent?: (question: string) => Promise<boolean>; briefed?: boolean },
): Promise<StateUpdateResult> {
  const feature = await openFeature(options);
  const before = readState(feature);
  const stage = stageOf(before, options.stage);
  const isComplete = ({ stages }: FeatureState): boolean => stages[stage.id]?.status === "complete";
  const objection = `The ${stage.name} stage is complete, and a new version makes what is built on it stale.`;
  // A person may think for longer than a lock is waited for.
  const hasConsent =
    isComplete(before) && !options.force && (await options.consent?.(`${objection} Enter it again?`));
  const branch = feature.project.settings.branchPerFeature && (await findTopicBranch(feature.project));
  const warnings: string[] = [];
  await updateState(feature, (state) => {
    warnings.push(...checkNeeds(feature, state, stage, options.force));
    if (isComplete(state) && !hasConsent)
      warnings.push(unlessForced(options.force, objection, "Agree to that at a terminal"));
    const entry = state.stages[stage.id];
    const version = versionOf(entry);
    state.stages[stage.id] = {
      ...entry,
      status: "in-progress",
      briefed: options.briefed,
      startedAt: (entry?.status === "in-progress" && entry.startedAt) || now(),
      ...(version > 0 && { version }),
      // The new version finds its own files, and may do without some of the old one's.
      ...(entry?.artifacts && { artifacts: entry.artifacts.filter((name) => !isFoundAnew(feature, name)) }),
    };
    state.currentStage = stage.id;
    if (branch) state.branch = branch;
  });
  return { message: `Entered the ${stage.name} stage of ${feature.name}.`, warnings };
}

export async function addArtifacts(
  options: StageRef & { paths: readonly string[] },
): Promise<StateUpdateResult> {
  const feature = await openFeature(options);
  const names = options.paths.map((given) => artifactName(feature, given));
  await updateState(feature, (state) => {
    const { id } = stageOf(state, options.stage);
    const entry = state.stages[id] ?? { status: "pending" };
    state.stages[id] = { ...entry, artifacts: [...new Set([...(entry.artifacts ?? []), ...names])] };
  });
  const unwritten = names.filter((name) => !isWritten(artifactFile(feature, name)));
  return {
    message: `Recorded ${names.join(", ")}.`,
    warnings: unwritten.map((name) => `${name} is not written yet.`),
  };
}

/** Completes a stage at its next version, marks what was built on the last one, and commits unless told not to. */
export async function completeStage(options: StageRef & { commit?: boolean }): Promise<StateUpdateResult> {
  const feature = await openFeature(options);
  const stage = stageOf(readState(feature), options.stage);
  const warnings: string[] = [];
  const stale: StageName[] = [];
  const { stages } = await updateState(feature, (state) => {
    const entry = state.stages[stage.id];
    if (entry?.status === "complete") {
      throw new UsageError(
        `The ${stage.name} stage is complete already.`,
        `To revise it, first run "${stateCommand("enter", feature, stage.name)}".`,
      );
    }
    if (entry?.status !== "in-progress") warnings.push(...checkNeeds(feature, state, stage, options.force));
    if (stage.name === "loop") warnings.push(...checkBacklogDone(feature, options.force));
    const version = versionOf(entry) + 1;
    state.stages[stage.id] = {
      ...entry,
      status: "complete",
      briefed: undefined,
      startedAt: entry?.startedAt ?? now(),
      completedAt: now(),
      version,
      basedOnVersions: basisOf(state, stage),
      artifacts: writtenArtifacts(feature, state, stage),
      commitHash: null,
    };
    state.currentStage = stage.id;
    if (version > 1) stale.push(...markStale(state, stage));
  });
  const consequence = stale.length > 0 ? ` Now stale: ${stale.join(", ")}.` : "";
  const message = `Completed the ${stage.name} stage of ${feature.name} at version ${stages[stage.id]?.version}.${consequence}`;
  return {
    message,
    warnings,
    stale,
    ...(options.commit !== false && (await commitStage(feature, stage, stage.id))),
  };
}

export async function skipStage(options: StageRef & { commit?: boolean }): Promise<StateUpdateResult> {
  const feature = await openFeature(options);
  const stage = STAGES.docs;
  await updateState(feature, (state) => {
    if (stageOf(state, options.stage ?? stage.name) !== stage) {
      throw new UsageError(
        "Only the docs stage can be skipped.",
        "To start a later stage early, enter it with --force.",
      );
    }
    if (state.stages[stage.id]?.status === "complete") {
      throw new UsageError("The docs stage is complete already.", "There is nothing to skip.");
    }
    state.stages[stage.id] = { ...state.stages[stage.id], status: "skipped", commitHash: null };
  });
  const outcome = options.commit !== false && (await commitStage(feature, stage, stage.id));
  return { message: `Skipped the docs stage of ${feature.name}.`, warnings: [], ...outcome };
}

export function versionOf(entry: StageEntry | undefined): number {
  return entry?.version ?? (entry?.status === "complete" || entry?.status === "stale" ? 1 : 0);
}

function isFoundAnew(feature: Feature, name: string): boolean {
  const file = artifactFile(feature, name);
  return NUMBERED_SPEC.test(name) || file.startsWith(docsDirOf(feature)) || !isWritten(file);
}

/** The docs need nothing, but describe whatever came before them. */
function basisOf({ stages }: FeatureState, stage: FeatureStage): Record<string, number> {
  const basis = FEATURE_STAGES.filter((other) =>
    stage.name === "docs" ? other !== stage : stage.needs.includes(other.name),
  );
  return Object.fromEntries(
    basis.map(({ id }) => [id, versionOf(stages[id])]).filter(([, version]) => version !== 0),
  );
}

function checkNeeds(
  feature: Feature,
  { stages }: FeatureState,
  stage: FeatureStage,
  force: boolean | undefined,
): string[] {
  const unmet = stage.needs.flatMap((name) => {
    const status = stages[STAGES[name].id]?.status ?? "pending";
    return status === "complete" ? [] : [`${name} is ${status}`];
  });
  if (unmet.length === 0) return [];
  const objection = `The ${stage.name} stage builds on stages that are not complete: ${unmet.join(", ")}.`;
  return [unlessForced(force, objection, `Follow "${featureCommand("next", feature)}"`)];
}

function checkBacklogDone(feature: Feature, force: boolean | undefined): string[] {
  const left = readBacklog(feature)?.items.filter(({ status }) => status !== "done").length;
  if (left === 0) return [];
  const objection = left ? `The backlog has ${count(left, "item")} not done.` : "There is no backlog.";
  return [unlessForced(force, objection, `Run "${featureCommand("loop", feature)}"`)];
}

/** The stage's artifacts, if all are written. Nothing forces this. */
function writtenArtifacts(feature: Feature, state: FeatureState, stage: FeatureStage): string[] {
  const { project, dir } = feature;
  const names = artifactsOf(feature, state, stage);
  const missing = names
    .map((name) => artifactFile(feature, name))
    .filter((file) => !isWritten(file))
    .map((file) => repoPath(project, file));
  if (stage.name === "specs" && !names.some((name) => NUMBERED_SPEC.test(name))) {
    missing.push(`a numbered spec such as ${repoPath(project, dir)}/01-overview.md`);
  }
  if (stage.name === "docs" && names.length === 0)
    missing.push(`a page in ${repoPath(project, docsDirOf(feature))}`);
  if (missing.length === 0) return names;
  throw new UsageError(
    `The ${stage.name} stage lacks ${missing.join(", ")}.`,
    "Write what is missing or empty, then complete it.",
  );
}
