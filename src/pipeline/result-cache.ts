import type { Config } from "../config/config.ts";
import { saysFix } from "../core/behaviour/claim.ts";
import { type Change, codeTreesOf } from "../core/change.ts";
import type { Finding } from "../core/finding.ts";
import { GATES, type GateResult } from "../core/gates.ts";
import { filesLosingTests } from "../core/mutation/deletion.ts";
import { stampOf, toolchainStamp } from "../platform/stamps.ts";
import type { CacheStore } from "../platform/store.ts";
import type { GateStep } from "./plan.ts";

/** A result, with the state of everything outside the trees that it was drawn from. */
interface ResultCacheEntry {
  result: GateResult;
  stamps: Record<string, string>;
  /** On a result that may change though nothing else does: when it was reached, or that nobody has been shown it. */
  provisional?: number | "unseen";
}

interface CachingRun {
  cache: CacheStore;
  config: Config;
  askedAt: number;
  isBackground(): boolean;
}

export interface CachedResult {
  recall(): Promise<{ result: GateResult; inputs: string[] } | undefined>;
  /** `inputs` are the programs and dependency folders that the gate used. */
  remember(result: GateResult, inputs: Iterable<string>): Promise<void>;
}

/**
 * One gate's place in the cache. It holds while the trees, the settings and the tools stay the same. A failure or a
 * fault may have another cause, such as a database that was down, so it serves only the runs that were waiting for it.
 */
export function cachedResult(
  { cache: store, config, askedAt, isBackground }: CachingRun,
  { gate, share }: GateStep,
  change: Change,
  earlier: readonly Finding[],
): CachedResult {
  const { models: _models, review: _review, ...settings } = config;
  const key = {
    gate,
    share: share && [share.index, share.count, share.times],
    trees: codeTreesOf(change),
    files: change.files.map((file) => file.path),
    intent: GATES[gate].readsIntent && change.intent,
    // Mutation reads no more of the intent than this, and is too slow to run again for each prompt.
    isFix: gate === "mutation" && saysFix(change.intent),
    deletions: gate === "mutation" && filesLosingTests(earlier),
    earlier: earlier
      .filter((finding) => finding.gate === GATES[gate].readsFindingsOf)
      .map(({ id, severity }) => [id, severity]),
    settings,
    toolchain: toolchainStamp(),
  };
  return {
    async recall() {
      const entry = await store.get<ResultCacheEntry>(key);
      if (!entry?.stamps) return undefined;
      const isCurrent = Object.entries(entry.stamps).every(([input, stamp]) => stampOf(input) === stamp);
      const { provisional = askedAt } = entry;
      if (!isCurrent || (provisional !== "unseen" && provisional < askedAt)) return undefined;
      if (provisional === "unseen" && !isBackground())
        await store.set(key, { ...entry, provisional: Date.now() });
      return { result: { ...entry.result, cached: true }, inputs: Object.keys(entry.stamps) };
    },
    async remember(result: GateResult, inputs: Iterable<string>): Promise<void> {
      if (result.waiting) return store.set(key, {});
      const mayChange = result.provisional || Boolean(result.faults?.length);
      const provisional = mayChange ? (isBackground() ? "unseen" : Date.now()) : undefined;
      const stamps = Object.fromEntries([...inputs].map((input) => [input, stampOf(input)]));
      await store.set(key, { result, stamps, provisional } satisfies ResultCacheEntry);
    },
  };
}
