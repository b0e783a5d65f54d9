import path from "node:path";
import { UsageError } from "../../core/errors.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { isRunning } from "../../platform/lock.ts";
import { StateFile } from "../../platform/state-file.ts";

/**
 * Runs the worktree's only loop, since two builders would each be judged for the other's edits.
 * `withLock` would not do: it presumes a holder dead within minutes.
 */
export async function withLoopLock<T>(repository: Repository, loop: () => Promise<T>): Promise<T> {
  const file = new StateFile<{ version: 1; pid?: number }>(
    path.join(repository.gitDir, "proofmark", "looping.json"),
    { version: 1 },
  );
  await file.update((state) => {
    if (state.pid === undefined || !isRunning(state.pid)) return { ...state, pid: process.pid };
    throw new UsageError(
      `Another loop is at work here, as process ${state.pid}.`,
      `Wait for it to end, or use another worktree. If that process is no loop, delete ${file.path}.`,
    );
  });
  try {
    return await loop();
  } finally {
    await file.update((state) => ({ ...state, pid: undefined }));
  }
}
