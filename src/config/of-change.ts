import type { TreeId } from "../core/change.ts";
import type { Repository } from "../platform/git/repository.ts";
import { Tree } from "../platform/git/tree.ts";
import { openCache } from "../platform/store.ts";
import type { Config } from "./config.ts";
import { loadConfig } from "./load.ts";

/** The settings that judge a change. Without `tree`, they are simply those that `base` holds. */
export async function loadConfigForChange(
  repository: Repository,
  { base, tree = base }: { base: TreeId; tree?: TreeId },
): Promise<Config> {
  const [before, after] = [new Tree(repository, base), new Tree(repository, tree)];
  return (await loadConfig(before, after, openCache(repository))).config;
}
