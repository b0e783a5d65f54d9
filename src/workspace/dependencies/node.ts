import fs from "node:fs";
import path from "node:path";
import { entriesOf, isInside, type PathPair, realPathOf, tryRead } from "../../platform/files.ts";
import { type MirrorAction, mirrorFolder } from "../mirror.ts";

/** Where tools write inside node_modules. The copy has its own of these. */
const TOOL_CACHE = /^\.(.*cache.*|vite.*|tmp|temp|astro|nitro|svelte.*)$/;

/** Folders that hold packages and are not packages. */
const CONTAINER = /^(@.*|\.bin|\.pnpm|\.store|\.bun|node_modules)$/;

/** Where pnpm, Yarn and Bun keep each package in a folder with links to its dependencies. */
const STORES = [".pnpm", ".store", ".bun"];

interface InstalledPackage {
  folder: string;
  /** The names by which others may ask for what is in the folder. */
  names: string[];
  needs: string[];
}

/**
 * Gives the copy a node_modules of its own, made of links to the installed packages.
 * Links to the project's own packages lead to the copy.
 */
export function mirrorNodeModules(
  modules: PathPair,
  project: PathPair,
  isTracked: (copy: string) => boolean,
): void {
  const source = { original: realPathOf(modules.original) ?? modules.original, copy: modules.copy };
  const copied = dependentsOfProject(source.original, project.original);
  const treat = ({ original, copy }: PathPair): MirrorAction => {
    const name = path.basename(original);
    const parent = path.dirname(original);
    if (isTracked(copy) && !CONTAINER.test(name)) return "own";
    if (parent === source.original && TOOL_CACHE.test(name)) return "own";
    if (path.basename(parent) === ".bin") return "script";
    if (CONTAINER.test(name) || copied.some((folder) => isInside(folder, original))) return "copy";
    // Package managers rewrite their records, such as .package-lock.json, in place.
    return name.startsWith(".") && path.extname(name) !== "" ? "copy" : "link";
  };
  mirrorFolder(source, { relocations: [source, project], treat });
}

/**
 * The installed packages that depend, at any remove, on one of the project's own. Node resolves from a
 * module's real path, so through a link these would load the original project. They must be copied.
 */
function dependentsOfProject(modules: string, project: string): string[] {
  const stored = STORES.flatMap((store) => storedPackages(path.join(modules, store)));
  const reached = new Set(
    [modules, ...stored.map((folder) => path.join(folder, "node_modules"))].flatMap((folder) =>
      linksIntoProject(folder, project),
    ),
  );
  if (reached.size === 0) return [];
  const installed = [...hoistedPackages(modules), ...stored.map(describeStored)];
  const dependents = new Set<string>();
  // A set's iterator also visits what is added on the way.
  for (const name of reached) {
    for (const { folder, names } of installed.filter(({ needs }) => needs.includes(name))) {
      dependents.add(folder);
      for (const dependent of names) reached.add(dependent);
    }
  }
  return [...dependents];
}

function packagesIn(modules: string): { name: string; isLink: boolean }[] {
  return entriesOf(modules).flatMap((entry) => {
    if (entry.name.startsWith(".")) return [];
    if (!entry.name.startsWith("@")) return [{ name: entry.name, isLink: entry.isSymbolicLink() }];
    const scoped = packagesIn(path.join(modules, entry.name));
    return scoped.map(({ name, isLink }) => ({ name: `${entry.name}/${name}`, isLink }));
  });
}

function linksIntoProject(modules: string, project: string): string[] {
  const links = packagesIn(modules).filter(({ isLink }) => isLink);
  return links
    .map(({ name }) => name)
    .filter((name) => {
      const link = path.join(modules, name);
      const target = path.resolve(path.dirname(link), fs.readlinkSync(link));
      return isInside(project, target) && !target.slice(project.length).includes("/node_modules/");
    });
}

function hoistedPackages(modules: string): InstalledPackage[] {
  const real = packagesIn(modules).filter(({ isLink }) => !isLink);
  return real.map(({ name }) => {
    const folder = path.join(modules, name);
    const manifest = tryRead(() => JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8")));
    const needs = { ...manifest?.dependencies, ...manifest?.peerDependencies };
    return { folder, names: [name], needs: Object.keys(needs) };
  });
}

function storedPackages(store: string): string[] {
  const folders = entriesOf(store).filter((entry) => entry.isDirectory() && entry.name !== "node_modules");
  return folders.map(({ name }) => path.join(store, name));
}

function describeStored(folder: string): InstalledPackage {
  const packages = packagesIn(path.join(folder, "node_modules"));
  return {
    folder,
    names: packages.filter(({ isLink }) => !isLink).map(({ name }) => name),
    needs: packages.filter(({ isLink }) => isLink).map(({ name }) => name),
  };
}
