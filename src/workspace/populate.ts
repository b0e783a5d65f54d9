import fs from "node:fs";
import path from "node:path";
import type { TreeId } from "../core/change.ts";
import {
  isInside,
  isRealFolder,
  type PathPair,
  pairAt,
  parentsOf,
  realPathOf,
  remove,
  statOf,
} from "../platform/files.ts";
import type { Repository } from "../platform/git/repository.ts";
import { isHookFile, isVirtualEnvironment } from "./dependencies/virtual-environment.ts";
import { ALWAYS_DEPENDENCIES, dependenciesAmong, includedAmong, type UntrackedEntry } from "./ignored.ts";
import { type MirrorAction, type MirrorRules, mirror } from "./mirror.ts";
import { mirrorIfTouched } from "./mirror-stamps.ts";
import { TrackedFiles } from "./tracked.ts";
import type { DependencyEnvironment } from "./workspace.ts";

export interface CopyTarget extends Pick<MirrorRules, "twinsOf" | "signal"> {
  repository: Repository;
  project: PathPair;
  environment: DependencyEnvironment;
  /** The path of a folder that lies outside the copy and lasts as long as it does. */
  sideFolder(name: string): string;
  /** The ignored files to bring: globs, and entries exactly as git lists them. */
  include: readonly string[];
  ignoredFiles: readonly string[];
  /** The ignored files that earlier commands made stay. */
  keepsBuilds: boolean;
}

/** Something that the copy has from outside the tree. */
export interface BorrowedEntry extends PathPair, Pick<UntrackedEntry, "kind"> {
  /** The checkout whose files its links and scripts refer to. */
  checkout: string;
}

/** What a copy holds. Relative paths are from the project's root. */
export interface Inventory {
  /** The tree's files and the folders that hold them. */
  tracked: ReadonlySet<string>;
  borrowed: BorrowedEntry[];
  /** The original's ignored paths, dependencies aside; a folder ends in `/`. */
  ignored: string[];
  /** Those that were brought. */
  included: string[];
}

interface CheckedOutFolder {
  files: TrackedFiles;
  folder: string;
  tracked: string[];
  dependencies: UntrackedEntry[];
  ignored: string[];
}

/** Where tools write inside node_modules. The copy has its own of these. */
const TOOL_CACHE = /^\.(.*cache.*|vite.*|tmp|temp|astro|nitro|svelte.*)$/;

/** Makes the copy hold `tree` and its submodules, and clears away all else but what `borrow` is about to update. */
export async function populate(target: CopyTarget, tree: TreeId): Promise<Inventory> {
  const { project, environment } = target;
  const installed = await environment.install();
  const checkouts = await checkOut(target, ".", tree);
  const tracked = new Set(checkouts.flatMap((checkout) => checkout.tracked));
  const ignored = checkouts.flatMap((checkout) => checkout.ignored);
  const included = [
    ...(await includedAmong(ignored, project.original, target.include)),
    ...ignored
      .filter((entry) => target.ignoredFiles.includes(entry))
      .map((entry) => entry.replace(/\/$/, "")),
  ];
  const own = checkouts
    .flatMap((checkout) => checkout.dependencies)
    .filter((entry) => !environment.replaces(entry));
  const extras: UntrackedEntry[] = [
    ...included.map((file): UntrackedEntry => ({ kind: "copied", file })),
    ...[...own, ...installed].filter(({ file }) => hasPlace(file, tracked, included)),
  ];
  await Promise.all(
    checkouts.map(({ files, folder }) => {
      const spared = extras
        .map(({ file }) => path.relative(folder, file))
        .filter((file) => !file.startsWith("../"));
      return files.clean(spared, target.keepsBuilds);
    }),
  );
  const inside = extras
    .filter(({ file }) => makeRoomFor(file, project, tracked))
    .map(({ kind, file, checkout = project.original }) => ({
      kind,
      checkout,
      ...pairAt({ original: checkout, copy: project.copy }, file),
    }));
  return { tracked, ignored, included, borrowed: [...inside, ...outsideDependencies(target, inside)] };
}

/** Copies the dependencies and the included files. They are real files, so no write to one reaches the user's. */
export async function borrow(target: CopyTarget, { borrowed, tracked }: Inventory): Promise<void> {
  const { project, twinsOf, signal } = target;
  for (const entry of borrowed) {
    const isCopied = entry.kind === "copied";
    // A dependency folder may itself be a link, to one that several worktrees share.
    const real = isCopied ? entry : { ...entry, original: realPathOf(entry.original) ?? entry.original };
    const treat = ({ copy }: PathPair): MirrorAction => {
      if (tracked.has(copy.slice(project.copy.length + 1)) && isInside(project.copy, copy)) {
        return isRealFolder(copy) ? "copy" : "own";
      }
      return actionFor(entry.kind, copy.slice(entry.copy.length + 1).split("/"));
    };
    const relocations = [entry, real, { original: entry.checkout, copy: project.copy }];
    if (isCopied) await mirror(real, { relocations, treat, signal });
    else await mirrorIfTouched(real, { relocations, treat, twinsOf, signal }, target.sideFolder("mirrored"));
  }
}

/** `names` lead from the borrowed folder to the entry. */
function actionFor(kind: UntrackedEntry["kind"], names: readonly string[]): MirrorAction {
  const [name = "", parent] = [names.at(-1), names.at(-2)];
  switch (kind) {
    case "node-modules":
      if (names.length === 1 && TOOL_CACHE.test(name)) return "own";
      return parent === ".bin" ? "script" : "copy";
    case "virtual-environment":
      if (isHookFile(name)) return "own";
      return names.length === 2 && parent === "bin" ? "script" : "copy";
    case "copied":
      return name === ".git" || name === "__pycache__" ? "own" : "copy";
  }
}

/** The nearest node_modules above the project, which a worktree inside another checkout uses, and the active virtual environment. */
function outsideDependencies(
  { project, environment, sideFolder }: CopyTarget,
  inside: readonly BorrowedEntry[],
): BorrowedEntry[] {
  const modules = parentsOf(project.original)
    .map((folder) => path.join(folder, "node_modules"))
    .find((folder) => fs.existsSync(folder));
  const active = path.resolve(process.env.VIRTUAL_ENV ?? "/");
  const isOutside =
    isVirtualEnvironment(active) && !inside.some(({ original }) => original === realPathOf(active));
  const candidates = [
    {
      kind: "node-modules",
      file: "node_modules",
      original: modules,
      copy: path.join(project.copy, "../node_modules"),
    },
    { kind: "virtual-environment", file: ".venv", original: isOutside && active, copy: sideFolder("venv") },
  ] as const;
  return candidates.flatMap(({ kind, file, original, copy }) => {
    if (copy === project.copy) return [];
    if (original && !environment.replaces({ kind, file }))
      return { kind, original, copy, checkout: project.original };
    remove(copy);
    return [];
  });
}

/** Checks out the tracked files of the repository or submodule at `folder`, then those of its submodules. */
async function checkOut(target: CopyTarget, folder: string, revision: string): Promise<CheckedOutFolder[]> {
  const pair = pairAt(target.project, folder);
  const files = new TrackedFiles(target.repository, pair, target.sideFolder("indexes"));
  const tree = folder === "." ? revision : await files.treeOf(revision);
  if (!tree) {
    throw new Error(`Submodule ${folder} lacks commit ${revision}. Run "git fetch" in it.`);
  }
  const listing = files.ignoredInOriginal(ALWAYS_DEPENDENCIES);
  // If it fails, that is thrown only once git has stopped writing to the copy.
  listing.catch(() => undefined);
  const { paths, submodules } = await files.update(tree);
  const ignored = await listing;
  const dependencies = dependenciesAmong(ignored, pair.original);
  const fromRoot = (file: string): string => (folder === "." ? file : `${folder}/${file}`);
  const checkouts: CheckedOutFolder[] = [
    {
      files,
      folder,
      tracked: [...paths].map(fromRoot),
      dependencies: dependencies.map(({ kind, file }) => ({ kind, file: fromRoot(file) })),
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

/** Makes the folder for an untracked entry. False where the tree has a file or a link in its way, since the tree wins. */
function makeRoomFor(file: string, project: PathPair, tracked: ReadonlySet<string>): boolean {
  const isOther = (folder: string): boolean =>
    statOf(path.join(project.copy, folder))?.isDirectory() === false;
  if (parentsOf(file).some(isOther) || (tracked.has(file) && isOther(file))) return false;
  fs.mkdirSync(path.dirname(path.join(project.copy, file)), { recursive: true });
  return true;
}
