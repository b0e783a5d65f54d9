import fs from "node:fs";
import path from "node:path";
import { UsageError } from "../core/errors.ts";
import { featureCommand } from "./commands.ts";
import { isInside, repoPath } from "./files.ts";
import { MANIFEST_FILE, STATE_FILE } from "./formats.ts";
import { type FeatureProject, openProject } from "./project.ts";

/** How a caller names a feature. */
export interface FeatureRef {
  feature: string;
  epic?: string | undefined;
  cwd?: string | undefined;
}

export interface Feature {
  project: FeatureProject;
  name: string;
  epic: string | undefined;
  /** Its folder, absolute. */
  dir: string;
}

const NAME = /^[a-z0-9]+(-[a-z0-9]+)*$/;

export function isName(name: string): boolean {
  return NAME.test(name) && name.length <= 100;
}

export function checkName(name: string): string {
  if (isName(name)) return name;
  throw new UsageError(
    `${JSON.stringify(name)} cannot name a feature or an epic.`,
    "Use up to 100 lower-case letters, digits and hyphens, such as user-auth-flow.",
  );
}

/** Where a feature is or would be. An epic's own folder is `featureAt(project, epic).dir`. */
export function featureAt(project: FeatureProject, name: string, epic?: string): Feature {
  const dir = path.join(project.specsDir, epic === undefined ? "" : checkName(epic), checkName(name));
  if (!isInside(project.specsDir, dir)) {
    throw new UsageError(
      `${repoPath(project, dir)} is a link that leaves the specs folder.`,
      "Make it a real folder.",
    );
  }
  return { project, name, epic, dir };
}

export async function openFeature({ feature, epic, cwd }: FeatureRef): Promise<Feature> {
  return findFeature(await openProject(cwd), feature, epic);
}

/** The inverse of `openFeature`. */
export function refTo({ project, name, epic }: Feature): FeatureRef {
  return { feature: name, epic, cwd: project.root };
}

/** The one feature of that name, flat or in an epic. */
export function findFeature(project: FeatureProject, name: string, epic?: string): Feature {
  const found =
    epic === undefined ? featuresNamed(project, name) : [featureAt(project, name, epic)].filter(exists);
  const [first] = found;
  if (!first) throw notFound(project, name, epic);
  if (found.length === 1) return first;
  const places = found.map(({ dir }) => repoPath(project, dir)).join(" and ");
  throw new UsageError(
    `"${name}" is ambiguous: it is in ${places}.`,
    "Say which with --epic, or rename one.",
  );
}

export function featuresNamed(project: FeatureProject, name: string): Feature[] {
  checkName(name);
  return [undefined, ...foldersIn(project.specsDir)]
    .filter((epic) => hasState(path.join(project.specsDir, epic ?? "", name)))
    .map((epic) => featureAt(project, name, epic));
}

/** Every feature with a state file, and the name of every epic with a manifest. */
export function listFeatures(project: FeatureProject): { features: Feature[]; epics: string[] } {
  const at = (name: string, epic?: string): Feature => ({
    project,
    name,
    epic,
    dir: path.join(project.specsDir, epic ?? "", name),
  });
  const folders = foldersIn(project.specsDir);
  const features = folders.flatMap((name) =>
    exists(at(name))
      ? [at(name)]
      : foldersIn(at(name).dir)
          .map((member) => at(member, name))
          .filter(exists),
  );
  return { features, epics: folders.filter((name) => isEpic(project, name)) };
}

export function isEpic(project: FeatureProject, name: string): boolean {
  return NAME.test(name) && fs.existsSync(path.join(project.specsDir, name, MANIFEST_FILE));
}

function exists({ dir }: Feature): boolean {
  return hasState(dir);
}

function hasState(dir: string): boolean {
  return fs.existsSync(path.join(dir, STATE_FILE));
}

function foldersIn(dir: string): string[] {
  if (!fs.statSync(dir, { throwIfNoEntry: false })?.isDirectory()) return [];
  const entries = fs.readdirSync(dir, { withFileTypes: true });
  return entries
    .filter((entry) => entry.isDirectory() && NAME.test(entry.name))
    .map(({ name }) => name)
    .sort();
}

function notFound(project: FeatureProject, name: string, epic?: string): UsageError {
  if (epic === undefined && isEpic(project, name)) {
    return new UsageError(
      `"${name}" is an epic.`,
      `Name one of its features: see "proofmark feature status ${name}".`,
    );
  }
  const wanted = featureAt(project, name, epic);
  const elsewhere = `look on other branches with "proofmark feature discover-feature ${name}"`;
  return new UsageError(
    `There is no feature "${name}" in ${repoPath(project, path.dirname(wanted.dir)) || "."}.`,
    `Start it with "${featureCommand("new", wanted)}", or ${elsewhere}.`,
  );
}
