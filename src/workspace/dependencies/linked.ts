import fs from "node:fs";
import path from "node:path";
import { type PathPair, pairAt, parentsOf, realPathOf, remove } from "../../platform/files.ts";
import type { DependencyEnvironment, DependencyTarget } from "./environment.ts";
import { mirrorNodeModules } from "./node.ts";
import { isVirtualEnvironment, layerEnvironment } from "./python.ts";

/** Gives a copy the dependencies that the user has installed, by linking to them. */
export const linked: DependencyEnvironment = {
  id: "linked",
  async provide(target) {
    const virtualEnvironments = linkVirtualEnvironments(target);
    return {
      folders: [...linkNodeModules(target), ...virtualEnvironments, ...linkOuterModules(target.project)],
      virtualEnvironments,
    };
  },
};

function linkNodeModules({ project, installed, isTracked }: DependencyTarget): PathPair[] {
  const folders = installed
    .filter(({ kind }) => kind === "node-modules")
    .map(({ file }) => pairAt(project, file));
  for (const modules of folders) {
    mirrorNodeModules(modules, project, (copy) => isTracked(path.relative(project.copy, copy)));
  }
  return folders;
}

/** Node also looks above the project, which is how a worktree inside another checkout finds its packages. */
function linkOuterModules(project: PathPair): PathPair[] {
  const copy = path.join(path.dirname(project.copy), "node_modules");
  if (copy === project.copy) return [];
  const original = parentsOf(project.original)
    .map((folder) => path.join(folder, "node_modules"))
    .find((folder) => fs.existsSync(folder));
  if (!original) {
    remove(copy);
    return [];
  }
  mirrorNodeModules({ original, copy }, project, () => false);
  return [{ original, copy }];
}

/** The virtual environments inside the project, and the active one if it lies elsewhere. */
function linkVirtualEnvironments({
  project,
  installed,
  isTracked,
  sideFolder,
}: DependencyTarget): PathPair[] {
  const inside = installed.filter(({ kind }) => kind === "virtual-environment");
  for (const { file } of inside) {
    if (!isTracked(`${file}/pyvenv.cfg`)) layerEnvironment(pairAt(project, file), project);
  }
  const environments = inside.map(({ file }) => pairAt(project, file));
  const named = process.env.VIRTUAL_ENV ?? "";
  const active = realPathOf(named);
  if (!active || !isVirtualEnvironment(active) || environments.some(({ original }) => original === active)) {
    return environments;
  }
  const outside = { original: path.resolve(named), copy: sideFolder("venv") };
  layerEnvironment(outside, project);
  return [...environments, outside];
}
