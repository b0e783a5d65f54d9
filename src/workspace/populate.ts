import fs from "node:fs";
import path from "node:path";
import type { TreeId } from "../core/change.ts";
import {
  entriesOf,
  isInside,
  isRealFolder,
  type PathPair,
  pairAt,
  parentsOf,
  remove,
  statOf,
} from "../platform/files.ts";
import type { Repository } from "../platform/git/repository.ts";
import { mirrorNodeModules } from "./dependencies/node.ts";
import { layerEnvironment } from "./dependencies/python.ts";
import { ALWAYS_DEPENDENCIES, dependenciesAmong, includedAmong, type UntrackedEntry } from "./ignored.ts";
import { type MirrorAction, mirror } from "./mirror.ts";
import { TrackedFiles } from "./tracked.ts";

export interface CopyTarget {
  repository: Repository;
  project: PathPair;
  /** A folder for git's indexes of the copy. */
  indexes: string;
  include: readonly string[];
}

/** What a copy holds besides tracked files. Paths are relative to the project's root. */
export interface UntrackedInventory {
  extras: UntrackedEntry[];
  /** The original's ignored paths, dependencies aside; a folder ends in `/`. */
  ignored: string[];
  /** Those of the extras that `include` names. */
  included: string[];
}

interface CheckedOutFolder extends Omit<UntrackedInventory, "included"> {
  files: TrackedFiles;
  folder: string;
  tracked: string[];
}

/** Makes the copy hold `tree`, its submodules and its extras. `previous` names the extras that it held before. */
export async function populate(
  site: CopyTarget,
  tree: TreeId,
  previous: readonly string[],
): Promise<UntrackedInventory> {
  const checkouts = await checkOut(site, ".", tree);
  const tracked = new Set(checkouts.flatMap((checkout) => checkout.tracked));
  const ignored = checkouts.flatMap((checkout) => checkout.ignored);
  const included = await includedAmong(ignored, site.project.original, site.include);
  const dependencies = checkouts.flatMap((checkout) => checkout.extras);
  const extras: UntrackedEntry[] = [
    ...included.map((file): UntrackedEntry => ({ kind: "copied", file })),
    ...dependencies.filter(({ file }) => hasPlace(file, tracked, included)),
  ];

  const current = new Set(extras.map(({ file }) => file));
  for (const file of previous.filter((held) => !current.has(held))) removeUntracked(site, file, tracked);
  await Promise.all(
    checkouts.map(({ files, folder }) => {
      const spared = [...current].map((file) => path.relative(folder, file));
      return files.clean(spared.filter((file) => !file.startsWith("../")));
    }),
  );
  for (const extra of extras) provide(extra, site.project, tracked);
  return { extras, ignored, included };
}

/** Checks out the tracked files of the repository or submodule at `folder`, then those of its submodules. */
async function checkOut(site: CopyTarget, folder: string, revision: string): Promise<CheckedOutFolder[]> {
  const pair = pairAt(site.project, folder);
  const files = new TrackedFiles(site.repository, pair, site.indexes);
  const tree = folder === "." ? revision : await files.treeOf(revision);
  if (!tree) {
    throw new Error(`Submodule ${folder} lacks commit ${revision}. Run "git fetch" in it.`);
  }
  const { paths, submodules } = await files.update(tree);
  const ignored = await files.ignoredInOriginal(ALWAYS_DEPENDENCIES);
  const dependencies = dependenciesAmong(ignored, pair.original);
  const fromRoot = (file: string): string => (folder === "." ? file : `${folder}/${file}`);
  const checkouts: CheckedOutFolder[] = [
    {
      files,
      folder,
      tracked: [...paths].map(fromRoot),
      extras: dependencies.map(({ kind, file }) => ({ kind, file: fromRoot(file) })),
      ignored: ignored
        .filter((entry) => !dependencies.some(({ file }) => isInside(file, entry)))
        .map(fromRoot),
    },
  ];
  for (const submodule of submodules) {
    const { original, copy } = pairAt(pair, submodule.folder);
    if (fs.existsSync(path.join(original, ".git"))) {
      checkouts.push(...(await checkOut(site, fromRoot(submodule.folder), submodule.commit)));
    } else {
      remove(copy);
      fs.mkdirSync(copy);
    }
  }
  return checkouts;
}

/** Dependencies of a package that this tree lacks would bring its folder back, and tools would take it for one. */
function hasPlace(dependency: string, tracked: ReadonlySet<string>, included: readonly string[]): boolean {
  const parent = path.dirname(dependency);
  if (path.basename(dependency) !== "node_modules") return true;
  return parent === "." || tracked.has(parent) || included.some((file) => isInside(file, parent));
}

function removeUntracked(site: CopyTarget, file: string, tracked: ReadonlySet<string>): void {
  const copy = path.join(site.project.copy, file);
  if (!isRealFolder(path.dirname(copy))) return;
  if (!tracked.has(file)) {
    remove(copy);
    const parent = path.dirname(file);
    if (parent !== "." && entriesOf(path.dirname(copy)).length === 0) removeUntracked(site, parent, tracked);
  } else if (isRealFolder(copy)) {
    for (const { name } of entriesOf(copy)) removeUntracked(site, `${file}/${name}`, tracked);
  }
}

function provide({ kind, file }: UntrackedEntry, project: PathPair, tracked: ReadonlySet<string>): void {
  const extra = pairAt(project, file);
  const isOther = (folder: string): boolean =>
    statOf(path.join(project.copy, folder))?.isDirectory() === false;
  // Where the tree has a file or a link, the tree wins.
  if (parentsOf(file).some(isOther) || (tracked.has(file) && isOther(file))) return;
  fs.mkdirSync(path.dirname(extra.copy), { recursive: true });
  const isTracked = (copy: string): boolean => tracked.has(copy.slice(project.copy.length + 1));
  if (kind === "node-modules") mirrorNodeModules(extra, project, isTracked);
  else if (kind === "virtual-environment") {
    if (!tracked.has(`${file}/pyvenv.cfg`)) layerEnvironment(extra, project);
  } else {
    const treat = ({ copy }: PathPair): MirrorAction => {
      if (isTracked(copy)) return isRealFolder(copy) ? "copy" : "own";
      return [".git", "__pycache__"].includes(path.basename(copy)) ? "own" : "copy";
    };
    mirror(extra, { relocations: [project], treat });
  }
}
