import fs from "node:fs";
import path from "node:path";
import { digest } from "../core/hash.ts";
import { entriesOf, isInside, realPathOf, remove, statOf, textOf, tryRead } from "../platform/files.ts";
import { cacheHomes, makePrivateFolder } from "../platform/user-cache.ts";
import { Slot } from "./slots.ts";

/** The file in a pool that names its worktree. */
const ORIGIN = "origin";
const KEEP_UNUSED_MS = 14 * 24 * 60 * 60 * 1000;
const MOST_SLOTS = 8;

/** File servers and globs pass over a folder whose name starts with a dot, and many scripts break on a space. */
const ODDITIES = [/\/\./, /[^\w./-]/];

/**
 * The folder for one worktree's copies, or for its installs. Code may care where it lies, so a place comes first if
 * its path has no oddity that the worktree's lacks. That rules out the usual ~/.cache.
 */
export function openPool(worktree: string, purpose: "copies" | "installs" = "copies"): string {
  const [cache = "", temporary = ""] = cacheHomes();
  // Unlike /tmp, this one is on disk and outlasts a restart.
  const lasting = path.join("/var/tmp", path.basename(temporary));
  const oddities = (home: string): number =>
    ODDITIES.filter((oddity) => oddity.test(resolveLinks(home)) && !oddity.test(worktree)).length;
  const homes = [cache, ...(process.env.TMPDIR ? [temporary, lasting] : [lasting, temporary])];
  for (const home of homes.toSorted((a, b) => oddities(a) - oddities(b))) {
    const name = digest(worktree, purpose).slice(0, 12);
    const pool = isInside(worktree, resolveLinks(home))
      ? undefined
      : tryRead(() => makePool(home, name, worktree));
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

function makePool(home: string, name: string, worktree: string): string {
  const pool = path.join(makePrivateFolder(home), "workspaces", name);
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
