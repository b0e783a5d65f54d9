import path from "node:path";
import { UsageError } from "../../core/errors.ts";
import type { Task } from "../../core/task.ts";
import { isInCi } from "../../platform/environment.ts";
import { branchFile } from "../../platform/git/branch.ts";
import { codeTree, snapshotWorkingCode } from "../../platform/git/code-tree.ts";
import { Repository } from "../../platform/git/repository.ts";
import { snapshotIndex } from "../../platform/git/snapshot.ts";
import { AgentTaskQueue, noSuchTask } from "./queue.ts";

export function queueOf(repository: Repository): AgentTaskQueue {
  return new AgentTaskQueue(branchFile(repository, "agent"));
}

/** Under CI, nothing that counts in a change's favour is taken from a branch that its own agent has reviewed. */
export function distrustsEarlierReviews(repository: Repository): boolean {
  return isInCi() && queueOf(repository).subject !== undefined;
}

/** Every task that the user's agent can do now, or the one with `id`. */
export async function nextTasks({ cwd, id }: { cwd?: string; id?: string } = {}): Promise<{ tasks: Task[] }> {
  const pending = (await openCurrentQueue(cwd)).pending();
  const tasks = pending.filter((task) => id === undefined || task.id === id);
  if (id !== undefined && tasks.length === 0) throw noSuchTask(id);
  return { tasks };
}

/** Rejects with a UsageError if the reply is malformed, or the code has changed since the task was set. */
export async function submitTask(
  id: string,
  reply: string,
  { cwd }: { cwd?: string } = {},
): Promise<{ remaining: number }> {
  const queue = await openCurrentQueue(cwd);
  await queue.submit(id, reply);
  return { remaining: queue.pending().length };
}

/** How many tasks can still be answered. */
export async function countWaitingTasks(repository: Repository): Promise<number> {
  const queue = queueOf(repository);
  const { length } = queue.pending();
  return length > 0 && (await isCurrent(queue, repository)) ? length : 0;
}

async function openCurrentQueue(cwd = "."): Promise<AgentTaskQueue> {
  const repository = await Repository.open(path.resolve(cwd));
  const queue = queueOf(repository);
  if (queue.pending().length > 0 && !(await isCurrent(queue, repository))) {
    throw new UsageError(
      "The code has changed since these tasks were set.",
      'Run Proofmark again, then "proofmark task next". Keep files of replies outside the repository.',
    );
  }
  return queue;
}

async function isCurrent({ subject }: AgentTaskQueue, repository: Repository): Promise<boolean> {
  if (!subject) return true;
  // A hook's index is gone by now, so the working tree stands witness for it.
  if ((await snapshotWorkingCode(repository)) === (subject.beside ?? subject.tree)) return true;
  return (
    subject.beside !== undefined &&
    (await codeTree(repository, await snapshotIndex(repository))) === subject.tree
  );
}
