import fs from "node:fs/promises";
import path from "node:path";
import { digest } from "../core/hash.ts";
import { writeAtomically } from "./atomic.ts";
import { VERSION } from "./package.ts";

/** A cache of JSON values. Losing an entry costs time and nothing else, so it never throws. */
export interface CacheStore {
  get<T>(key: unknown): Promise<T | undefined>;
  set(key: unknown, value: unknown): Promise<void>;
}

const KEEP_MS = 30 * 24 * 60 * 60 * 1000;
const PRUNE_EVERY_MS = 24 * 60 * 60 * 1000;

/** `salt` is part of every key: entries written under another salt are never seen. */
export function openStore(directory: string, salt: string): CacheStore {
  const fileOf = (key: unknown): string => path.join(directory, `${digest(salt, key)}.json`);
  let pruned: Promise<void> | undefined;
  return {
    async get<T>(key: unknown): Promise<T | undefined> {
      try {
        return JSON.parse(await fs.readFile(fileOf(key), "utf8")) as T;
      } catch {
        return undefined;
      }
    },
    async set(key: unknown, value: unknown): Promise<void> {
      try {
        await writeAtomically(fileOf(key), JSON.stringify(value));
        pruned ??= prune(directory);
        await pruned;
      } catch {
        // A read-only repository or a full disk must not change a verdict.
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

async function prune(directory: string): Promise<void> {
  const marker = path.join(directory, "last-pruned");
  const ageOf = async (file: string): Promise<number> => Date.now() - (await fs.stat(file)).mtimeMs;
  if ((await ageOf(marker).catch(() => Number.POSITIVE_INFINITY)) < PRUNE_EVERY_MS) return;
  await fs.writeFile(marker, "");
  for (const name of await fs.readdir(directory)) {
    const file = path.join(directory, name);
    if ((await ageOf(file)) > KEEP_MS) await fs.rm(file, { force: true });
  }
}
