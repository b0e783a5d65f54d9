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
import type { DependencyEnvironment, ProvidedDependencies } from "./dependencies/environment.ts";
import { ALWAYS_DEPENDENCIES, dependenciesAmong, includedAmong, type UntrackedEntry } from "./ignored.ts";
import { type MirrorAction, mirror } from "./mirror.ts";
import { TrackedFiles } from "./tracked.ts";

export interface CopyTarget {
  repository: Repository;
  project: PathPair;
  environment: DependencyEnvironment;
  sideFolder(name: string): string;
  include: readonly string[];
}

/** What a copy holds besides tracked files. Paths are relative to the project's root. */
export interface UntrackedInventory {
  extras: UntrackedEntry[];
  /** The original's ignored paths, dependencies aside; a folder ends in `/`. */
  ignored: string[];
  /** Those of the extras that `include` names. */
  included: string[];
  dependencies: ProvidedDependencies;
}

interface CheckedOutFolder extends Omit<UntrackedInventory, "included" | "dependencies"> {
  files: TrackedFiles;
  folder: string;
  tracked: string[];
}

/** Makes the copy hold `tree`, its submodules and its extras. `previous` names the extras that it held before. */
export async function populate(
  target: CopyTarget,
  tree: TreeId,
  previous: readonly string[],
): Promise<UntrackedInventory> {
  const checkouts = await checkOut(target, ".", tree);
  const tracked = new Set(checkouts.flatMap((checkout) => checkout.tracked));
  const ignored = checkouts.flatMap((checkout) => checkout.ignored);
  const included = await includedAmong(ignored, target.project.original, target.include);
  const dependencies = checkouts.flatMap((checkout) => checkout.extras);
  const extras: UntrackedEntry[] = [
    ...included.map((file): UntrackedEntry => ({ kind: "copied", file })),
    ...dependencies.filter(({ file }) => hasPlace(file, tracked, included)),
  ];

  const current = new Set(extras.map(({ file }) => file));
  for (const file of previous.filter((held) => !current.has(held))) removeUntracked(target, file, tracked);
  await Promise.all(
    checkouts.map(({ files, folder }) => {
      const spared = [...current].map((file) => path.relative(folder, file));
      return files.clean(spared.filter((file) => !file.startsWith("../")));
    }),
  );
  const placed = extras.filter(({ file }) => makeRoomFor(file, target.project, tracked));
  for (const { kind, file } of placed) {
    if (kind === "copied") copyUntracked(file, target.project, tracked);
  }
  const provided = await target.environment.provide({
    project: target.project,
    installed: placed,
    isTracked: (file) => tracked.has(file),
    sideFolder: target.sideFolder,
  });
  return { extras, ignored, included, dependencies: provided };
}

/** Checks out the tracked files of the repository or submodule at `folder`, then those of its submodules. */
async function checkOut(target: CopyTarget, folder: string, revision: string): Promise<CheckedOutFolder[]> {
  const pair = pairAt(target.project, folder);
  const files = new TrackedFiles(target.repository, pair, target.sideFolder("indexes"));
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
      checkouts.push(...(await checkOut(target, fromRoot(submodule.folder), submodule.commit)));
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

function removeUntracked(target: CopyTarget, file: string, tracked: ReadonlySet<string>): void {
  const copy = path.join(target.project.copy, file);
  if (!isRealFolder(path.dirname(copy))) return;
  if (!tracked.has(file)) {
    remove(copy);
    const parent = path.dirname(file);
    if (parent !== "." && entriesOf(path.dirname(copy)).length === 0)
      removeUntracked(target, parent, tracked);
  } else if (isRealFolder(copy)) {
    for (const { name } of entriesOf(copy)) removeUntracked(target, `${file}/${name}`, tracked);
  }
}

/** Makes the folder for an untracked entry. False where the tree has a file or a link in its way, since the tree wins. */
function makeRoomFor(file: string, project: PathPair, tracked: ReadonlySet<string>): boolean {
  const isOther = (folder: string): boolean =>
    statOf(path.join(project.copy, folder))?.isDirectory() === false;
  if (parentsOf(file).some(isOther) || (tracked.has(file) && isOther(file))) return false;
  fs.mkdirSync(path.dirname(path.join(project.copy, file)), { recursive: true });
  return true;
}

function copyUntracked(file: string, project: PathPair, tracked: ReadonlySet<string>): void {
  const treat = ({ copy }: PathPair): MirrorAction => {
    if (tracked.has(copy.slice(project.copy.length + 1))) return isRealFolder(copy) ? "copy" : "own";
    return [".git", "__pycache__"].includes(path.basename(copy)) ? "own" : "copy";
  };
  mirror(pairAt(project, file), { relocations: [project], treat });
}
