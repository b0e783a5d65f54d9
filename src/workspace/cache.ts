import fs from "node:fs";
import path from "node:path";
import { digest } from "../core/hash.ts";
import { entriesOf, isInside, realPathOf, remove, statOf, textOf, tryRead } from "../platform/files.ts";
import { cacheHomes } from "../platform/user-cache.ts";
import { Slot } from "./slots.ts";

/** The file in a pool that names its worktree. */
const ORIGIN = "origin";
const KEEP_UNUSED_MS = 14 * 24 * 60 * 60 * 1000;
const MOST_SLOTS = 8;

/** The folder for the slots of one worktree: in the user's cache, or else in the temporary folder. */
export function openPool(worktree: string): string {
  const homes = cacheHomes();
  for (const home of homes) {
    const pool = isInside(worktree, resolveLinks(home)) ? undefined : tryRead(() => makePool(home, worktree));
    if (pool) return pool;
  }
  throw new Error(
    `Cannot keep a copy of the project in ${homes.join(" or ")}. ` +
      "Set XDG_CACHE_HOME to a folder of your own outside the repository.",
  );
}

function resolveLinks(file: string): string {
  return realPathOf(file) ?? path.join(resolveLinks(path.dirname(file)), path.basename(file));
}

function makePool(home: string, worktree: string): string | undefined {
  fs.mkdirSync(home, { recursive: true, mode: 0o700 });
  // Code from this folder gets run, and anyone can make a folder in /tmp.
  if (fs.statSync(home).uid !== process.getuid?.()) return undefined;
  const pool = path.join(resolveLinks(home), "workspaces", digest(worktree).slice(0, 12));
  fs.mkdirSync(pool, { recursive: true, mode: 0o700 });
  fs.writeFileSync(path.join(pool, ORIGIN), worktree);
  return pool;
}

/** Clears, in `pool` and the pools beside it, the free slots that are surplus, long unused or of a vanished worktree. */
export function pruneSlots(pool: string): void {
  const home = path.dirname(pool);
  for (const { name } of entriesOf(home)) prunePool(path.join(home, name));
}

function prunePool(pool: string): void {
  const origin = path.join(pool, ORIGIN);
  const worktree = textOf(origin);
  const hasVanished = worktree ? !fs.existsSync(worktree) : false;
  for (const [rank, slot] of Slot.allIn(pool).entries()) {
    const isUnwanted = hasVanished || rank >= MOST_SLOTS || slot.idleMs() > KEEP_UNUSED_MS;
    if (isUnwanted && slot.take()) slot.discard();
  }
  const isUnused = Date.now() - (statOf(origin)?.mtimeMs ?? Date.now()) > KEEP_UNUSED_MS;
  if ((hasVanished || isUnused) && Slot.allIn(pool).length === 0) tryRead(() => remove(pool));
}
