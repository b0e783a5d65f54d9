import fs from "node:fs";
import path from "node:path";
import { UsageError } from "../core/errors.ts";
import { backlogFileOf } from "./backlog.ts";
import { isInside, repoPath } from "./files.ts";
import type { FeatureState } from "./formats.ts";
import type { Feature } from "./locate.ts";
import type { FeatureStage } from "./stages.ts";

export const NUMBERED_SPEC = /^\d\d-[^/]+\.md$/;

export function docsDirOf({ project, name }: Feature): string {
  return path.resolve(project.root, project.settings.docsDir, name);
}

/** A stage's artifacts as the state file names them: those it must have, those recorded, and those found. */
export function artifactsOf(feature: Feature, state: FeatureState, stage: FeatureStage): string[] {
  const recorded = state.stages[stage.id]?.artifacts ?? [];
  return [...new Set([...discoverArtifacts(feature, stage), ...stage.artifacts, ...recorded])];
}

/** The feature's `NN-name.md` files, in order. */
export function specNamesOf({ dir }: Feature): string[] {
  return fs
    .readdirSync(dir)
    .filter((name) => NUMBERED_SPEC.test(name))
    .sort();
}

function discoverArtifacts(feature: Feature, { name }: FeatureStage): string[] {
  if (name === "specs") return specNamesOf(feature);
  const docs = docsDirOf(feature);
  if (name !== "docs" || !fs.statSync(docs, { throwIfNoEntry: false })?.isDirectory()) return [];
  return fs
    .readdirSync(docs, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && !entry.name.startsWith("."))
    .map((entry) => repoPath(feature.project, path.join(entry.parentPath, entry.name)))
    .sort();
}

/** The file that a name stands for, from the feature's folder or from the root. One that leaves the feature is refused. */
export function artifactFile(feature: Feature, name: string): string {
  const { project, dir } = feature;
  if (name === "backlog.json" && project.settings.backlogDir !== null) return backlogFileOf(feature);
  const fromRoot = path.resolve(project.root, name);
  const home = [dir, docsDirOf(feature)].find((folder) => fromRoot.startsWith(folder + path.sep));
  const file = home ? fromRoot : path.resolve(dir, name);
  const isContained = file !== dir && isInside(home ?? dir, file) && isInside(project.root, file);
  if (isContained && !/\p{Cc}/u.test(name)) return file;
  throw new UsageError(
    `${JSON.stringify(name)} is not a file inside ${repoPath(project, dir)}.`,
    "Keep a feature's files in its folder, and not as links to somewhere else.",
  );
}

/** How the state file names a file: from the feature's folder or, for what lives elsewhere, from the root. */
export function artifactName(feature: Feature, given: string): string {
  if (given === "backlog.json") return given;
  const file = artifactFile(feature, given);
  return isInside(feature.dir, file) ? path.relative(feature.dir, file) : repoPath(feature.project, file);
}

export function isWritten(file: string): boolean {
  const found = fs.statSync(file, { throwIfNoEntry: false });
  return found?.isFile() === true && found.size > 0;
}
