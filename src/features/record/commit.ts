import fs from "node:fs";
import path from "node:path";
import { UsageError } from "../../core/errors.ts";
import { type ChangedPath, commitOnly, listChangedPaths } from "../../platform/git/commit-only.ts";
import { withLock } from "../../platform/lock.ts";
import { artifactFile, artifactsOf, NUMBERED_SPEC } from "../artifacts.ts";
import { stateCommand } from "../commands.ts";
import { repoPath } from "../files.ts";
import {
  EPIC_STATE_FILE,
  type FeatureState,
  MANIFEST_FILE,
  STATE_FILE,
  type VerifyEntry,
} from "../formats.ts";
import { type Feature, openFeature } from "../locate.ts";
import { type FeatureStage, type StageId, type VerifyId, verifyIdOf } from "../stages.ts";
import { readState, stateFileOf, updateState } from "../state.ts";
import { type StageRef, type StateUpdateResult, stageOf } from "./state-update.ts";

type StageCommitResult = Pick<StateUpdateResult, "commitHash" | "uncommitted">;

/** What goes into a commit. It is asked for under the lock. */
type DueCommit = () => Promise<{ paths: ChangedPath[]; subject: string }>;

/** Commits a stage's artifacts with the state. The subject tells what was last written at `key`. */
export function commitStage(
  feature: Feature,
  stage: FeatureStage,
  key: StageId | VerifyId,
): Promise<StageCommitResult> {
  return commitDue(feature, `run "${stateCommand("commit", feature, stage.name)}"`, async () => {
    const state = readState(feature);
    return { paths: await findPathsToCommit(feature, state, stage), subject: subjectOf(state, stage, key) };
  });
}

/** Commits the state file alone. */
export function commitState(feature: Feature, subject: string): Promise<StageCommitResult> {
  const { project } = feature;
  return commitDue(feature, "run this again", async () => ({
    paths: await listChangedPaths(project.repository, [repoPath(project, stateFileOf(feature))]),
    subject,
  }));
}

/** Commits an epic's documents with their verification, and the state files that its new members were given. */
export function commitEpic(epic: Feature, { status, findingsFile }: VerifyEntry): Promise<StageCommitResult> {
  const { project, dir } = epic;
  const names = [EPIC_STATE_FILE, MANIFEST_FILE, "EPIC.md", ...(findingsFile ? [findingsFile] : [])];
  const own = names.map((file) => repoPath(project, artifactFile(epic, file)));
  return commitDue(epic, "run this again", async () => ({
    paths: (await listChangedPaths(project.repository, [repoPath(project, dir)])).filter(
      ({ file, isUntracked }) => own.includes(file) || (isUntracked && path.basename(file) === STATE_FILE),
    ),
    subject: `verify epic (${status})`,
  }));
}

/** Only under `gitCommitAfterStage`. `remedy` is what to do once whatever refused the commit is dealt with. */
async function commitDue(
  { project, name }: Feature,
  remedy: string,
  due: DueCommit,
): Promise<StageCommitResult> {
  const { repository, settings } = project;
  if (!settings.gitCommitAfterStage) return {};
  return withLock(path.join(repository.gitDir, "proofmark", "locks", "stage-commit"), async () => {
    const { paths, subject } = await due();
    if (paths.length === 0) return {};
    const made = await commitOnly(repository, paths, `${settings.commitPrefix}(${name}): ${subject}`);
    if ("commit" in made) return { commitHash: made.commit };
    const cause = `The state is written, but git did not commit it:\n${made.complaint}`;
    return { uncommitted: `${cause}\nDeal with that, then ${remedy}.` };
  });
}

/** Makes the commit that a hook, or a kill, kept a stage from making. */
export async function commitPendingStage(options: StageRef): Promise<StateUpdateResult> {
  const feature = await openFeature(options);
  const state = readState(feature);
  const stage = stageOf(state, options.stage);
  const entry = state.stages[stage.id];
  if (!entry) throw new UsageError(`The ${stage.name} stage has nothing to commit.`, "Complete it first.");
  const outcome = await commitStage(feature, stage, stage.id);
  return {
    message: outcome.commitHash ? `Committed the ${stage.name} stage.` : "Nothing was committed.",
    warnings: [],
    ...outcome,
  };
}

/** For a commit that someone else made. */
export async function recordHash(
  options: StageRef,
  of: "stage" | "verification",
  hash: string,
): Promise<StateUpdateResult> {
  if (!/^([0-9a-f]{40}|[0-9a-f]{64})$/i.test(hash)) {
    throw new UsageError(
      `${JSON.stringify(hash)} is not a full commit hash.`,
      'Give all 40 digits, from "git rev-parse HEAD".',
    );
  }
  const commitHash = hash.toLowerCase();
  await updateState(await openFeature(options), (state) => {
    const stage = stageOf(state, options.stage);
    const key = of === "stage" ? stage.id : verifyIdOf(stage);
    if (!state.stages[key] || (of === "stage" && state.stages[stage.id]?.status !== "complete")) {
      throw new UsageError(
        `${key} has no result for that commit to hold.`,
        "Run this without --commit-hash first.",
      );
    }
    Object.assign(state.stages[key], { commitHash });
  });
  return { message: `Recorded commit ${commitHash}.`, warnings: [], commitHash };
}

function subjectOf({ stages }: FeatureState, stage: FeatureStage, key: StageId | VerifyId): string {
  if (key !== stage.id) return `verify ${stage.name} (${stages[key]?.status})`;
  const entry = stages[stage.id];
  return entry?.status === "skipped"
    ? `skip ${stage.name}`
    : `complete ${stage.name} v${entry?.version ?? 1}`;
}

/** The stage's files that differ from HEAD, with the specs that were deleted and an AGENTS.md that is new. */
async function findPathsToCommit(
  feature: Feature,
  state: FeatureState,
  stage: FeatureStage,
): Promise<ChangedPath[]> {
  const { project, dir } = feature;
  const report = stage.token && state.stages[verifyIdOf(stage)]?.findingsFile;
  const artifacts = state.stages[stage.id]?.status === "skipped" ? [] : artifactsOf(feature, state, stage);
  const files = [...artifacts, ...(report ? [report] : [])].map((name) => artifactFile(feature, name));
  const own = [stateFileOf(feature), ...files].map((file) => repoPath(project, file));
  const [folder, guide] = [
    repoPath(project, dir),
    repoPath(project, path.join(project.specsDir, "AGENTS.md")),
  ];
  const isDeletedSpec = (file: string): boolean =>
    stage.name === "specs" &&
    NUMBERED_SPEC.test(path.relative(folder, file)) &&
    !fs.existsSync(path.join(project.root, file));
  const changed = await listChangedPaths(project.repository, [...own, folder, guide]);
  return changed.filter(
    ({ file, isUntracked }) => own.includes(file) || isDeletedSpec(file) || (file === guide && isUntracked),
  );
}
