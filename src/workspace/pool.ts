import type { TreeId } from "../core/change.ts";
import type { Repository } from "../platform/git/repository.ts";
import { openPool, pruneSlots } from "./cache.ts";
import { PooledWorkspace } from "./pooled-workspace.ts";
import { Slot } from "./slots.ts";
import type { Workspace, WorkspaceSettings } from "./workspace.ts";

/** Lends `use` a copy of `tree` that nobody else has meanwhile. When every copy is busy, it makes another. */
export async function withWorkspace<T>(
  repository: Repository,
  tree: TreeId,
  settings: WorkspaceSettings,
  use: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  settings.signal.throwIfAborted();
  const pool = openPool(repository.root);
  const fill = async (slot: Slot): Promise<PooledWorkspace> => {
    const copy = new PooledWorkspace(repository, slot, settings);
    try {
      await copy.open(tree);
      return copy;
    } catch (error) {
      if (slot.recall() && settings.signal.aborted) slot.release();
      else slot.discard();
      throw error;
    }
  };
  const used = takeUsedSlot(pool, tree);
  // Tests can leave a copy in any state. If git cannot mend it, start afresh.
  const copy = (used && (await fill(used).catch(() => undefined))) ?? (await fill(Slot.create(pool)));
  try {
    return await use(copy);
  } finally {
    copy.close();
    pruneSlots(pool);
  }
}

function takeUsedSlot(pool: string, tree: TreeId): Slot | undefined {
  const slots = Slot.allIn(pool);
  const holdingTree = slots.filter((slot) => slot.recall()?.tree === tree);
  for (const slot of new Set([...holdingTree, ...slots])) {
    if (!slot.take()) continue;
    if (slot.recall()) return slot;
    slot.discard();
  }
  return undefined;
}
