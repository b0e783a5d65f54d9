import path from "node:path";
import { type Change, codeTreesOf, type TreeId } from "../core/change.ts";
import { UsageError } from "../core/errors.ts";
import { maskAll, maskSecrets } from "../core/secrets/mask.ts";
import type { Task } from "../core/task.ts";
import { isInCi } from "../platform/environment.ts";
import { branchFile } from "../platform/git/branch.ts";
import { codeTree, snapshotWorkingCode } from "../platform/git/code-tree.ts";
import { Repository } from "../platform/git/repository.ts";
import { snapshotIndex } from "../platform/git/snapshot.ts";
import { StateFile } from "../platform/state-file.ts";
import type { ModelBackend } from "./backend.ts";
import { ModelError } from "./model.ts";
import { REVIEW_REPLY, VERIFY_REPLY } from "./replies.ts";
import { findAnswer, type ParsedReply } from "./reply-json.ts";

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

async function isCurrent(queue: AgentTaskQueue, repository: Repository): Promise<boolean> {
  const { subject } = queue;
  // To edit the code is how a task to build is done.
  if (!subject || queue.pending().every(({ kind }) => kind === "build")) return true;
  // A hook's temporary index is gone by now, so the working tree is compared in its place.
  if ((await snapshotWorkingCode(repository)) === (subject.beside ?? subject.tree)) return true;
  return (
    subject.beside !== undefined &&
    (await codeTree(repository, await snapshotIndex(repository))) === subject.tree
  );
}

/** The coding agent that is already at work. It is never called: it fetches its tasks between runs. */
export async function openAgent(change: Change, repository: Repository): Promise<ModelBackend> {
  if (isInCi()) {
    throw new ModelError(
      "unavailable",
      "`provider: agent` needs a coding agent at work, and CI has none. Choose another model with --model.",
    );
  }
  const queue = queueOf(repository);
  const beside = change.headLabel === "the working tree" ? undefined : await snapshotWorkingCode(repository);
  await queue.setSubject({ tree: codeTreesOf(change).tree, beside });
  return {
    async ask(task, read) {
      const reply = queue.replyTo(task.id);
      const reading = reply === undefined ? undefined : read(reply);
      if (reading?.kind === "usable") return { kind: "answered", value: reading.value, model: "agent" };
      const reminder = reading ? `\n\nAn earlier reply to this task ${reading.problem}.` : "";
      await queue.post({ ...task, prompt: task.prompt + reminder });
      return { kind: "waiting" };
    },
  };
}

/** What the tasks are about. */
export interface TaskSubject {
  tree: TreeId;
  /** The working tree when they were set, where `tree` is something else, such as an index. */
  beside?: TreeId;
}

interface TaskQueueState {
  version: number;
  subject?: TaskSubject;
  entries: { task: Task; reply?: string }[];
}

/** Tasks that await an agent, and its replies. They are no cache: `--no-cache` leaves them be. */
export class AgentTaskQueue {
  readonly #file: StateFile<TaskQueueState>;

  constructor(folder: string) {
    this.#file = new StateFile<TaskQueueState>(path.join(folder, "tasks.json"), { version: 1, entries: [] });
  }

  get subject(): TaskSubject | undefined {
    return this.#file.read().subject;
  }

  /** Forgets whatever was asked about another tree. */
  async setSubject(subject: TaskSubject): Promise<void> {
    await this.#file.update((state) => ({
      ...state,
      subject,
      entries: state.subject?.tree === subject.tree ? state.entries : [],
    }));
  }

  pending(): Task[] {
    return this.#file.read().entries.flatMap(({ task, reply }) => (reply === undefined ? [task] : []));
  }

  replyTo(id: string): string | undefined {
    return this.#file.read().entries.find(({ task }) => task.id === id)?.reply;
  }

  /** Sets a task, or sets it again. */
  async post(task: Task): Promise<void> {
    await this.#file.update((state) => ({
      ...state,
      entries: [...state.entries.filter((entry) => entry.task.id !== task.id), { task: maskAll(task) }],
    }));
  }

  /** Forgets the tasks that wait, and any task to build with its reply. */
  async clearForBuilding(): Promise<void> {
    await this.#file.update((state) => ({
      ...state,
      entries: state.entries.filter(({ task, reply }) => task.kind !== "build" && reply !== undefined),
    }));
  }

  /** A task is answered once, so that an unwelcome reply cannot be swapped for another. */
  async submit(id: string, reply: string): Promise<void> {
    await this.#file.update((state) => {
      const entry = state.entries.find((open) => open.task.id === id && open.reply === undefined);
      if (!entry) throw noSuchTask(id);
      const reading = precheckReply(entry.task, reply);
      if (reading.kind === "unusable") {
        throw new UsageError(
          `The reply ${reading.problem}.`,
          `Submit one JSON object that fits the schema in "proofmark task next --id ${id}".`,
        );
      }
      entry.reply = maskSecrets(reply);
      return state;
    });
  }
}

function noSuchTask(id: string): UsageError {
  return new UsageError(
    `No task "${id}" is waiting: it has been answered, or was about an older tree.`,
    'Run Proofmark again, then "proofmark task next".',
  );
}

/** The gate that set a task has the last word on its reply, and sets it again if that is unusable. */
function precheckReply({ kind, schema }: Task, reply: string): ParsedReply<unknown> {
  if (kind === "review") return REVIEW_REPLY.read(reply);
  if (kind === "verify") return VERIFY_REPLY.read(reply);
  const [key = ""] = Array.isArray(schema.required) ? schema.required : Object.keys(schema.properties ?? {});
  return findAnswer(reply, key);
}
