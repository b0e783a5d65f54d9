import { WAIVERS_FILE } from "../core/bookkeeping.ts";
import { UsageError } from "../core/errors.ts";
import { type ChangeWaivers, type Waiver, waiversBetween } from "../core/waiver.ts";
import { isInCi } from "../platform/environment.ts";
import { findForkPoint } from "../platform/git/history.ts";
import type { Repository } from "../platform/git/repository.ts";
import { Tree } from "../platform/git/tree.ts";
import { type CacheStore, remembered } from "../platform/store.ts";
import type { JudgeOptions } from "./options.ts";
import type { PipelineRun } from "./run-gate.ts";

/** The trees must be whole, with their bookkeeping files. */
export async function loadWaivers(
  { repository, base, head, cache }: Pick<PipelineRun, "repository" | "base" | "head" | "cache">,
  { change, acceptWaivers = !isInCi() }: JudgeOptions,
): Promise<ChangeWaivers> {
  const older = change?.kind === "full" ? await findDefaultBranchTree(repository) : base;
  // With nothing to tell old from new, an audit counts them all, and lists them all.
  if (!older) return waiversBetween([], await readWaivers(head, cache), true);
  const [before, after] = await Promise.all([
    // A broken file at the base must not stop the change that mends it.
    readWaivers(older, cache).catch((error) => (error instanceof UsageError ? [] : Promise.reject(error))),
    readWaivers(head, cache),
  ]);
  return waiversBetween(before, after, acceptWaivers);
}

/** --full has no base, so the waivers that the project has agreed to are those of the default branch. */
async function findDefaultBranchTree(repository: Repository): Promise<Tree | undefined> {
  const fork = await findForkPoint(repository);
  return fork && new Tree(repository, fork.tree);
}

/** Remembered, because the parser takes longer to load than a scan takes to run. */
async function readWaivers(tree: Tree, cache: CacheStore): Promise<Waiver[]> {
  const text = await tree.read(WAIVERS_FILE);
  if (!text) return [];
  return remembered(cache, [WAIVERS_FILE, text], async () =>
    (await import("../config/waivers-file.ts")).parseWaivers(text),
  );
}
