import { posix as path } from "node:path";
import { foldersAbove, isWithin } from "../../platform/folders.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { type NpmPackage, readPackages } from "../../projects/npm-packages.ts";
import { readTypeScriptProjects, type TypeScriptProject } from "../../projects/tsconfig.ts";
import type { LintJob } from "../linter.ts";
import { findImporters } from "./importers.ts";

const TYPESCRIPT = /\.[cm]?tsx?$/;
const JAVASCRIPT = /\.[cm]?jsx?$/;
const MANIFEST = /(^|\/)(package|tsconfig[^/]*)\.json$/;

/** A job for each TypeScript project that holds a touched file, or that depends on one that does. */
export async function planAffectedProjects(touched: readonly string[], tree: Tree): Promise<LintJob[]> {
  const projects = await readTypeScriptProjects(tree);
  if (projects.length === 0) return [];
  const files = [...touched, ...(await findImporters(touched, tree))];
  const isDependent = await findDependentPackages(files, tree);
  const affected = new Set(
    projects.filter(
      (project) =>
        project.configs.some((config) => touched.includes(config)) ||
        files.some((file) => reads(project, file, projects)) ||
        isDependent(project.config),
    ),
  );
  for (const { config } of affected) {
    for (const project of projects) if (project.references.includes(config)) affected.add(project);
  }
  // A solution only lists other projects, and has no files of its own to check.
  return [...affected]
    .filter(({ inputs }) => inputs?.length !== 0)
    .filter((project) => !isSharedSettings(project, projects) || ownsSource(project, files, projects))
    .map(({ folder, config }) => ({ folder, config, files: [] }));
}

function reads(project: TypeScriptProject, file: string, projects: readonly TypeScriptProject[]): boolean {
  if (file === path.join(project.folder, "package.json")) return true;
  if (!isSourceOf(project, file)) return false;
  if (isSharedSettings(project, projects)) return isNearest(project, file, projects);
  return [...(project.inputs ?? [project.folder]), ...project.aliased].some(
    (place) => isWithin(place, file) || file.startsWith(`${place}.`),
  );
}

function isSourceOf({ allowsJs }: TypeScriptProject, file: string): boolean {
  return TYPESCRIPT.test(file) || (allowsJs && JAVASCRIPT.test(file));
}

function ownsSource(
  project: TypeScriptProject,
  files: readonly string[],
  projects: readonly TypeScriptProject[],
): boolean {
  return files.some((file) => isSourceOf(project, file) && isNearest(project, file, projects));
}

function isNearest(
  project: TypeScriptProject,
  file: string,
  projects: readonly TypeScriptProject[],
): boolean {
  const nearest = foldersAbove(file).find((folder) => projects.some((other) => other.folder === folder));
  return nearest === project.folder;
}

/** A monorepo's top tsconfig that lists no files is there to be extended. Run, it would misjudge every package. */
function isSharedSettings(project: TypeScriptProject, projects: readonly TypeScriptProject[]): boolean {
  return !project.inputs && projects.some(({ configs }) => configs.indexOf(project.config) > 0);
}

/** Returns a test for whether a file's package depends, at any remove, on a package that holds one of `files`. */
async function findDependentPackages(
  files: readonly string[],
  tree: Tree,
): Promise<(file: string) => boolean> {
  const packages = new Map((await readPackages(tree)).map((one) => [one.dir, one]));
  const packageOf = (file: string): NpmPackage | undefined =>
    foldersAbove(file)
      .map((folder) => packages.get(folder))
      .find(Boolean);
  const reached = new Set(
    files.filter((file) => TYPESCRIPT.test(file) || MANIFEST.test(file)).map(packageOf),
  );
  const dependents = new Set<NpmPackage | undefined>();
  for (const changed of reached) {
    for (const candidate of packages.values()) {
      if (!candidate.dependencies.some((name) => name === changed?.name)) continue;
      reached.add(candidate);
      dependents.add(candidate);
    }
  }
  return (file) => dependents.has(packageOf(file));
}
