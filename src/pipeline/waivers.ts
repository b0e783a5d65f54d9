import { WAIVERS_FILE } from "../core/bookkeeping.ts";
import { UsageError } from "../core/errors.ts";
import { type Waiver, type Waivers, waiversBetween } from "../core/waiver.ts";
import { isInCi } from "../platform/environment.ts";
import { forkPoint } from "../platform/git/history.ts";
import type { Repository } from "../platform/git/repository.ts";
import { Tree } from "../platform/git/tree.ts";
import { remembered, type Store } from "../platform/store.ts";
import type { JudgeOptions } from "./options.ts";
import type { Run } from "./run-gate.ts";

/** The trees must be whole, with their bookkeeping files. */
export async function loadWaivers(
  { repository, base, head, cache }: Pick<Run, "repository" | "base" | "head" | "cache">,
  { change, acceptWaivers = !isInCi() }: JudgeOptions,
): Promise<Waivers> {
  const older = change?.kind === "full" ? await agreedTree(repository) : base;
  // With nothing to tell old from new, an audit counts them all, and lists them all.
  if (!older) return waiversBetween([], await waiversIn(head, cache), true);
  const [before, after] = await Promise.all([
    // A broken file at the base must not stop the change that mends it.
    waiversIn(older, cache).catch((error) => (error instanceof UsageError ? [] : Promise.reject(error))),
    waiversIn(head, cache),
  ]);
  return waiversBetween(before, after, acceptWaivers);
}

/** --full has no base, so the waivers that the project has agreed to are those of the default branch. */
async function agreedTree(repository: Repository): Promise<Tree | undefined> {
  const fork = await forkPoint(repository);
  return fork && new Tree(repository, fork.tree);
}

/** Remembered, because the parser takes longer to load than a scan takes to run. */
async function waiversIn(tree: Tree, cache: Store): Promise<Waiver[]> {
  const text = await tree.read(WAIVERS_FILE);
  if (!text) return [];
  return remembered(cache, [WAIVERS_FILE, text], async () =>
    (await import("../config/waivers-file.ts")).parseWaivers(text),
  );
}
