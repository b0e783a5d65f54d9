import type { Repository } from "../platform/git/repository.ts";
import { openPool } from "./cache.ts";
import { PooledWorkspace } from "./pooled-workspace.ts";
import { Slot } from "./slots.ts";
import type { Workspace, WorkspaceRequest, WorkspaceSettings } from "./workspace.ts";

/** Takes a free copy from the worktree's pool and updates it, or else makes a new one. */
export async function acquireWorkspace(
  repository: Repository,
  request: Required<WorkspaceRequest>,
  settings: WorkspaceSettings,
): Promise<Workspace> {
  settings.signal.throwIfAborted();
  // An install that fails must not be taken for a damaged copy.
  await request.environment.install();
  const pool = openPool(repository.root);
  const fill = async (slot: Slot): Promise<Workspace> => {
    const workspace = new PooledWorkspace(repository, slot, request.environment, settings);
    try {
      await workspace.open(request.tree, request.ignoredFiles);
      slot.serve(request.purpose);
      return workspace;
    } catch (error) {
      if (slot.recall() && settings.signal.aborted) slot.release();
      else slot.discard();
      throw error;
    }
  };
  const used = takeUsedSlot(pool, request);
  // Tests can leave a copy in any state. If git cannot mend it, start afresh.
  return (used && (await fill(used).catch(() => undefined))) ?? fill(Slot.create(pool));
}

/** A free slot with the right dependencies, and if possible one that has served the purpose or has the tree. */
function takeUsedSlot(
  pool: string,
  { tree, environment, purpose }: Required<WorkspaceRequest>,
): Slot | undefined {
  const fits = (slot: Slot): boolean => slot.recall()?.environment === environment.id;
  // A slot with no record is in use, or was cut short and can be cleared away.
  const slots = Slot.allIn(pool).filter((slot) => fits(slot) || !slot.recall()?.environment);
  const merit = (slot: Slot): number =>
    2 * Number(slot.hasServed(purpose)) + Number(slot.recall()?.tree === tree);
  for (const slot of slots.sort((a, b) => merit(b) - merit(a))) {
    if (!slot.take()) continue;
    if (fits(slot)) return slot;
    slot.discard();
  }
  return undefined;
}
