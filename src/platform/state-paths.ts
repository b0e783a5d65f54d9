// Proofmark's state belongs in the git directory, but a coding agent's sandbox may make that read-only. Each state
// file therefore has fallback places outside it. A write goes to the first place that allows it, and a read takes
// the newest copy, so runs inside and outside a sandbox see each other's work.
// The agent hooks call this on every edit, so it must import nothing that is slow to load.
import fs from "node:fs";
import path from "node:path";
import { entriesOf, isInside, realPathOf, statOf, tryRead } from "./files.ts";
import { cacheHomes, makePrivateFolder } from "./user-cache.ts";

const FALLBACK_FOLDER = "state";

/** A state file or folder, and then those of its fallback copies that exist. */
export function copiesOf(file: string): string[] {
  const homes = cacheHomes().filter((home) => statOf(path.join(home, FALLBACK_FOLDER, file)));
  return [file, ...homes.flatMap((home) => tryRead(() => fallbackIn(home, file)) ?? [])];
}

/** The copy of a state file to read. Undefined if it has none, or was removed. */
export function findState(file: string): string | undefined {
  const [newest] = copiesOf(file)
    .flatMap((copy) => {
      const stats = tryRead(() => fs.statSync(copy));
      return stats ? { copy, stats } : [];
    })
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
  const isRemoved = newest?.copy !== file && newest?.stats.size === 0;
  return isRemoved ? undefined : newest?.copy;
}

/** The names in a state folder, whichever copy of it holds them. */
export function listState(folder: string): string[] {
  return [...new Set(copiesOf(folder).flatMap((copy) => entriesOf(copy).map(({ name }) => name)))].sort();
}

/** The first place for a state folder that can be written. It exists when this returns. */
export function writableFolderOf(folder: string): string {
  try {
    return proveWritable(folder);
  } catch (error) {
    for (const home of cacheHomes()) {
      const fallback = tryRead(() => proveWritable(fallbackIn(home, folder)));
      if (fallback) return fallback;
    }
    throw error;
  }
}

/** The copy of a state file to write. */
export function writablePathOf(file: string): string {
  return path.join(writableFolderOf(path.dirname(file)), path.basename(file));
}

/** Removes a state file. A copy that cannot be removed is hidden by a newer, empty one. */
export function removeState(file: string): void {
  for (const copy of copiesOf(file)) tryRead(() => fs.rmSync(copy, { force: true }));
  if (findState(file)) fs.writeFileSync(writablePathOf(file), "");
}

export function isFallbackState(file: string): boolean {
  return cacheHomes().some((home) => isInside(path.join(realPathOf(home) ?? home, FALLBACK_FOLDER), file));
}

/** Throws if anyone else could have put a receipt there. */
function fallbackIn(home: string, file: string): string {
  return path.join(makePrivateFolder(home), FALLBACK_FOLDER, file);
}

/** Only a write tells, since access(2) knows nothing of some sandboxes. */
function proveWritable(folder: string): string {
  fs.mkdirSync(folder, { recursive: true });
  // An empty file costs a fraction of what a folder does.
  const probe = path.join(folder, `probe-${process.pid}-${Math.random()}`);
  fs.closeSync(fs.openSync(probe, "wx"));
  fs.unlinkSync(probe);
  return folder;
}
