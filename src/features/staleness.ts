import { digest } from "../core/hash.ts";
import { findCommit } from "../platform/git/history.ts";
import { Tree } from "../platform/git/tree.ts";
import { artifactFile, artifactsOf } from "./artifacts.ts";
import { readText, repoPath } from "./files.ts";
import type { FeatureState, VerifyEntry } from "./formats.ts";
import type { Feature } from "./locate.ts";
import { FEATURE_STAGES, type FeatureStage, type StageName, verifyIdOf } from "./stages.ts";
import { stateFileOf } from "./state.ts";

type Digests = Record<string, string>;

/** What the loop writes into the backlog as it goes, which is no edit to the plan. */
const PROGRESS = ["status", "completedAt", "blockedReason", "needsHuman", "notes"];

/** Marks every complete stage that is built on `revised`, at any remove, and names them. */
export function markStale({ stages }: FeatureState, revised: FeatureStage): StageName[] {
  const affected = [revised];
  const marked: StageName[] = [];
  for (const stage of FEATURE_STAGES.slice(FEATURE_STAGES.indexOf(revised) + 1)) {
    const entry = stages[stage.id];
    if (!affected.some(({ name, id }) => stage.needs.includes(name) || id in (entry?.basedOnVersions ?? {})))
      continue;
    affected.push(stage);
    if (entry?.status !== "complete") continue;
    entry.status = "stale";
    marked.push(stage.name);
  }
  return marked;
}

export function digestsOf(feature: Feature, state: FeatureState, stage: FeatureStage): Digests {
  return digestsBy(artifactsOf(feature, state, stage), (name) =>
    readText(feature.project, artifactFile(feature, name)),
  );
}

/**
 * The stages with an artifact that changed after they passed their verification. It starts no process, and so
 * sees nothing where another tool verified: `editedSinceVerified` does.
 */
export function editedStages(feature: Feature, state: FeatureState): StageName[] {
  return FEATURE_STAGES.filter((stage) => editedByDigest(feature, state, stage).length > 0).map(
    ({ name }) => name,
  );
}

function editedByDigest(feature: Feature, state: FeatureState, stage: FeatureStage): string[] {
  const verified = currentPass(state, stage)?.artifactDigests;
  return verified ? differences(verified, digestsOf(feature, state, stage)) : [];
}

/** The artifacts that have changed since the stage passed its verification, whichever tool recorded that. */
export async function editedSinceVerified(
  feature: Feature,
  state: FeatureState,
  stage: FeatureStage,
): Promise<string[]> {
  const pass = currentPass(state, stage);
  if (!pass || pass.artifactDigests) return editedByDigest(feature, state, stage);
  const commit = await commitOf(feature, pass);
  if (!commit) return [];
  const names = artifactsOf(feature, state, stage);
  const pathOf = (name: string): string => repoPath(feature.project, artifactFile(feature, name));
  const texts = await new Tree(feature.project.repository, commit).readAll(names.map(pathOf));
  // With none of them in that commit, the folder has moved or is not tracked, and there is nothing to compare.
  if (texts.size === 0) return [];
  return differences(
    digestsBy(names, (name) => texts.get(pathOf(name))),
    digestsOf(feature, state, stage),
  );
}

/** A pass of the stage as it now stands. A stage that is being rewritten is meant to change. */
function currentPass({ stages }: FeatureState, stage: FeatureStage): VerifyEntry | undefined {
  const [entry, verify] = [stages[stage.id], stage.token && stages[verifyIdOf(stage)]];
  if (entry?.status !== "complete" || verify?.status !== "passed") return undefined;
  return (verify.verifiedStageVersion ?? entry.version) === entry.version ? verify : undefined;
}

/** A rebase or a squash loses the recorded commit. The one that brought the record then stands in for it. */
async function commitOf(
  feature: Feature,
  { commitHash, verifiedAt }: VerifyEntry,
): Promise<string | undefined> {
  const { repository } = feature.project;
  if (commitHash && /^[0-9a-f]{40,64}$/.test(commitHash) && (await findCommit(repository, commitHash))) {
    return commitHash;
  }
  const mark = commitHash ?? verifiedAt;
  if (!mark) return undefined;
  const file = repoPath(feature.project, stateFileOf(feature));
  const latest = ["log", "-1", "--no-show-signature", "--format=%H"];
  const { stdout } = await repository.tryGit([...latest, `-S${mark}`, "--", file]);
  return stdout.toString().trim() || undefined;
}

function digestsBy(names: readonly string[], read: (name: string) => string | undefined): Digests {
  const digests: Digests = {};
  for (const name of names) {
    const text = read(name);
    if (text !== undefined)
      digests[name] = digest(name === "backlog.json" ? planIn(text) : text).slice(0, 16);
  }
  return digests;
}

/** A backlog without the loop's progress. One that is not JSON counts as its text. */
function planIn(backlog: string): unknown {
  try {
    return JSON.parse(backlog, (key, value) => (PROGRESS.includes(key) ? undefined : value));
  } catch {
    return backlog;
  }
}

function differences(before: Digests, after: Digests): string[] {
  return Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
}
