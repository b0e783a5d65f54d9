import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { ensureFile, ensureFolder, parentsOf, remove, statOf } from "../../platform/files.ts";
import { homeToolchains } from "./toolchains.ts";

/** Bundler keeps the passwords of gem servers here. */
const NEVER_COPIED = /(^|\/)(\.git|\.bundle\/config)$/;

const TOOL_CACHES = [".cache", ".tmp", ".vite", ".vite-temp"];

/** Workspaces are used again by commands that no sandbox holds, so confined code never writes to a real one. */
export function copyWithout(root: string, copy: string, leftOut: readonly string[]): void {
  const filter = (file: string): boolean => {
    const relative = path.relative(root, file);
    const stat = statOf(file);
    return (
      !leftOut.includes(relative) && !NEVER_COPIED.test(relative) && !stat?.isSocket() && !stat?.isFIFO()
    );
  };
  const mode = fs.constants.COPYFILE_FICLONE;
  fs.cpSync(root, copy, { recursive: true, verbatimSymlinks: true, mode, filter });
}

/** Makes the folders in a node_modules that test runners write to, so that empty ones can be mounted over them. */
export function makeToolCaches(packages: string): string[] {
  const caches =
    path.basename(packages) === "node_modules" ? TOOL_CACHES.map((name) => path.join(packages, name)) : [];
  for (const cache of caches) ensureFolder(cache);
  return caches;
}

/** Whether `file` is a plain relative path, on which only real folders lie. A link could lead anywhere. */
export function staysInside(root: string, file: string): boolean {
  const isPlain = (name: string): boolean => !/^(\.{0,2}|\.git)$/i.test(name) && !/[\\\0]/.test(name);
  return (
    file.split("/").every(isPlain) &&
    parentsOf(file).every((folder) => statOf(path.join(root, folder))?.isDirectory() ?? true)
  );
}

export function writeInside(root: string, file: string, text: string): void {
  if (!staysInside(root, file)) throw new Error(`${JSON.stringify(file)} leads out of the workspace.`);
  const target = path.join(root, file);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  const held = statOf(target);
  ensureFile(target, text, held?.isFile() ? held.mode : undefined);
}

/** A home folder with nothing in it but links to the user's toolchains. */
export function makeHome(home: string): void {
  fs.mkdirSync(path.join(home, "tmp"), { recursive: true });
  for (const name of homeToolchains()) {
    fs.mkdirSync(path.dirname(path.join(home, name)), { recursive: true });
    fs.symlinkSync(path.join(os.homedir(), name), path.join(home, name));
  }
}

/** Puts `copy` where `root` is while `use` runs. */
export async function inPlaceOf<T>(root: string, copy: string, use: () => Promise<T>): Promise<T> {
  const aside = `${copy}.aside`;
  fs.renameSync(root, aside);
  try {
    fs.renameSync(copy, root);
    return await use();
  } finally {
    remove(root);
    fs.renameSync(aside, root);
  }
}
