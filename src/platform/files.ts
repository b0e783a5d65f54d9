// These calls are synchronous: updating a workspace makes thousands, and each costs less than the promise around it would.
import fs from "node:fs";
import path from "node:path";

/** A folder of the user's, and the folder that stands for it in a workspace. */
export interface PathPair {
  original: string;
  copy: string;
}

export function pairAt(pair: PathPair, relative: string): PathPair {
  return { original: path.join(pair.original, relative), copy: path.join(pair.copy, relative) };
}

export function isInside(folder: string, file: string): boolean {
  return file === folder || file.startsWith(folder + path.sep);
}

/** Where the first of `pairs` that holds `file` puts it; `file` itself if none does. */
export function relocate(file: string, pairs: readonly PathPair[]): string {
  const pair = pairs.find(({ original }) => isInside(original, file));
  return pair ? pair.copy + file.slice(pair.original.length) : file;
}

/** The folders above a relative path, nearest first, without the root. */
export function parentsOf(file: string): string[] {
  const parent = path.dirname(file);
  return parent === "." || parent === file ? [] : [parent, ...parentsOf(parent)];
}

/** The result of a look at the disk; undefined if there is nothing there to look at. */
export function tryRead<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

export function statOf(file: string): fs.Stats | undefined {
  return tryRead(() => fs.lstatSync(file, { throwIfNoEntry: false }));
}

export function textOf(file: string): string | undefined {
  return tryRead(() => fs.readFileSync(file, "utf8"));
}

export function entriesOf(folder: string): fs.Dirent[] {
  return tryRead(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
}

/** The files in and under a folder, or the file itself. Links are not followed. */
export function filesBelow(file: string): string[] {
  if (!statOf(file)?.isDirectory()) return [file];
  return entriesOf(file).flatMap(({ name }) => filesBelow(path.join(file, name)));
}

export function realPathOf(file: string): string | undefined {
  return tryRead(() => fs.realpathSync.native(file));
}

/** Whether no link leads to `folder`. Writing through a link could reach the user's files. */
export function isRealFolder(folder: string): boolean {
  return realPathOf(folder) === folder && statOf(folder)?.isDirectory() === true;
}

/** Removes a file, link or folder, even one that a test made read-only. Never follows a link. */
export function remove(file: string): void {
  if (!statOf(file)) return;
  try {
    fs.rmSync(file, { recursive: true, force: true });
  } catch {
    makeWritable(file);
    fs.rmSync(file, { recursive: true, force: true, maxRetries: 3 });
  }
}

function makeWritable(folder: string): void {
  if (!statOf(folder)?.isDirectory()) return;
  fs.chmodSync(folder, 0o700);
  for (const { name } of entriesOf(folder)) makeWritable(path.join(folder, name));
}

export function ensureFolder(folder: string): void {
  if (statOf(folder)?.isDirectory()) return;
  remove(folder);
  fs.mkdirSync(folder, { recursive: true });
}

export function ensureLink(file: string, target: string): void {
  if (statOf(file)?.isSymbolicLink() && fs.readlinkSync(file) === target) return;
  remove(file);
  fs.symlinkSync(target, file);
}

export function ensureFile(file: string, content: string, mode = 0o644): void {
  if (statOf(file)?.isFile() && fs.readFileSync(file, "utf8") === content) return;
  remove(file);
  fs.writeFileSync(file, content, { mode });
}
