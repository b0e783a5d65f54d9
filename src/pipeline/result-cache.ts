import type { Config } from "../config/config.ts";
import { type Change, codeTreesOf } from "../core/change.ts";
import type { GateResult } from "../core/gates.ts";
import { stampOf, toolchainStamp } from "../platform/stamps.ts";
import type { CacheStore } from "../platform/store.ts";
import type { GateStep } from "./plan.ts";

/** A result, with the state of everything outside the trees that it was drawn from. */
interface ResultCacheEntry {
  result: GateResult;
  stamps: Record<string, string>;
}

export interface CachedResult {
  recall(): Promise<{ result: GateResult; inputs: string[] } | undefined>;
  /** `inputs` are the programs and dependency folders that the gate used. */
  remember(result: GateResult, inputs: Iterable<string>): Promise<void>;
}

/** One gate's place in the cache. It holds while the trees, the settings and the tools stay the same. */
export function cachedResult(
  store: CacheStore,
  { gate, share }: GateStep,
  change: Change,
  config: Config,
): CachedResult {
  const { models: _models, review: _review, ...settings } = config;
  const key = {
    gate,
    share: share && [share.index, share.count],
    trees: codeTreesOf(change),
    files: change.files.map((file) => file.path),
    settings,
    toolchain: toolchainStamp(),
  };
  return {
    async recall() {
      const entry = await store.get<ResultCacheEntry>(key);
      if (!entry?.stamps) return undefined;
      const isCurrent = Object.entries(entry.stamps).every(([input, stamp]) => stampOf(input) === stamp);
      if (!isCurrent) return undefined;
      return { result: { ...entry.result, cached: true }, inputs: Object.keys(entry.stamps) };
    },
    async remember(result: GateResult, inputs: Iterable<string>): Promise<void> {
      // An undecided run also removes the earlier result, which can no longer be trusted.
      if (result.provisional || result.waiting || result.faults?.length) return store.set(key, {});
      const stamps = Object.fromEntries([...inputs].map((input) => [input, stampOf(input)]));
      await store.set(key, { result, stamps } satisfies ResultCacheEntry);
    },
  };
}
