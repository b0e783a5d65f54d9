import { mkdirSync, readFileSync, utimesSync } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { digest } from "../core/hash.ts";
import { writeAtomicallySync } from "./atomic.ts";
import { statOf, textOf } from "./files.ts";
import { VERSION } from "./package.ts";
import { findState, writableFolderOf } from "./state-paths.ts";

/** A cache of JSON values. Losing an entry costs time and nothing else, so it never throws. */
export interface CacheStore {
  get<T>(key: unknown): Promise<T | undefined>;
  set(key: unknown, value: unknown): Promise<void>;
}

const KEEP_MS = 30 * 24 * 60 * 60 * 1000;
const PRUNE_EVERY_MS = 24 * 60 * 60 * 1000;

/** `salt` is part of every key: entries written under another salt are never seen. */
export function openStore(directory: string, salt: string): CacheStore {
  const nameOf = (key: unknown): string => `${digest(salt, key)}.json`;
  let writable: string | undefined;
  let pruned: Promise<void> | undefined;
  return {
    async get<T>(key: unknown): Promise<T | undefined> {
      try {
        const file = findState(path.join(directory, nameOf(key)));
        return file === undefined ? undefined : (JSON.parse(readFileSync(file, "utf8")) as T);
      } catch {
        return undefined;
      }
    },
    async set(key: unknown, value: unknown): Promise<void> {
      try {
        writable ??= writableFolderOf(directory);
        mkdirSync(writable, { recursive: true });
        const [file, text] = [path.join(writable, nameOf(key)), JSON.stringify(value)];
        // To rename over a file makes some file systems wait for the disk.
        if (statOf(file) && textOf(file) === text) utimesSync(file, new Date(), new Date());
        else writeAtomicallySync(file, text);
        pruned ??= pruneDaily(writable);
        await pruned;
      } catch {
        // A full disk must not change a verdict.
      }
    },
  };
}

/** A repository's cache, for this release. */
export function openCache({ stateDir }: { stateDir: string }): CacheStore {
  return openStore(path.join(stateDir, "cache"), VERSION);
}

/** The value stored under `key`, worked out and stored if there is none. */
export async function remembered<T>(
  store: CacheStore | undefined,
  key: unknown,
  work: () => Promise<T>,
): Promise<T> {
  const known = await store?.get<T>(key);
  if (known !== undefined) return known;
  const value = await work();
  await store?.set(key, value);
  return value;
}

/** Removes the files under a folder that nothing has written for a month, at most once a day. It never rejects. */
export async function pruneDaily(directory: string): Promise<void> {
  const marker = path.join(directory, "last-pruned");
  if (Date.now() - (statOf(marker)?.mtimeMs ?? 0) < PRUNE_EVERY_MS) return;
  try {
    await fs.writeFile(marker, "");
    for (const name of await fs.readdir(directory, { recursive: true })) {
      const file = path.join(directory, name);
      const stats = await fs.stat(file).catch(() => undefined);
      if (stats?.isFile() && Date.now() - stats.mtimeMs > KEEP_MS) await fs.rm(file, { force: true });
    }
  } catch {
    // What is left takes only space, and tomorrow's run tries again.
  }
}
