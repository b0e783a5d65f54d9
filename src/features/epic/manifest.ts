import path from "node:path";
import { UsageError } from "../../core/errors.ts";
import { findProblem, readJson, repoPath, updateJson } from "../files.ts";
import { type EpicManifest, MANIFEST_FILE, now } from "../formats.ts";
import { type Feature, featureAt, isEpic } from "../locate.ts";
import type { FeatureProject } from "../project.ts";
import { MANIFEST, manifestProblem } from "./validate.ts";

export function manifestFileOf(project: FeatureProject, epic: string): string {
  return path.join(featureAt(project, epic).dir, MANIFEST_FILE);
}

export function readManifest(project: FeatureProject, epic: string): EpicManifest {
  const file = manifestFileOf(project, epic);
  const manifest = readJson<EpicManifest>(project, file, MANIFEST) ?? missing(project, file);
  const fault = manifestProblem(manifest);
  if (!fault) return manifest;
  throw new UsageError(`${repoPath(project, file)}: ${fault}.`, 'Correct it with "proofmark feature epic".');
}

/** The manifest of a feature's epic. Undefined if it is in none, or if this branch lacks the manifest. */
export function readEpicOf({ project, epic }: Feature): EpicManifest | undefined {
  return epic !== undefined && isEpic(project, epic) ? readManifest(project, epic) : undefined;
}

/** Writes a new revision, unless it would be faulty. The old one may be, so that an edit can mend it. */
export function reviseManifest(
  project: FeatureProject,
  epic: string,
  edit: (manifest: EpicManifest) => void,
): Promise<EpicManifest> {
  const file = manifestFileOf(project, epic);
  return updateJson<EpicManifest>(project, file, MANIFEST, (current) => {
    const manifest = current ?? missing(project, file);
    edit(manifest);
    const fault = findProblem(manifest, MANIFEST) ?? manifestProblem(manifest);
    if (!fault) return { ...manifest, revision: (manifest.revision ?? 1) + 1, updatedAt: now() };
    throw new UsageError(
      `${repoPath(project, file)} cannot take that change: ${fault}.`,
      "It was left as it is.",
    );
  });
}

function missing(project: FeatureProject, file: string): never {
  throw new UsageError(
    `There is no ${repoPath(project, file)}.`,
    'Check the name against "proofmark feature status", or start the epic with "proofmark feature epic new".',
  );
}
