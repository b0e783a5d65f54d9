import path from "node:path";
import type { TreeId } from "../../core/change.ts";
import { UsageError } from "../../core/errors.ts";
import { maskAll, maskSecrets } from "../../core/secrets/mask.ts";
import type { Task } from "../../core/task.ts";
import { StateFile } from "../../platform/state-file.ts";
import { REVIEW_REPLY, VERIFY_REPLY } from "../replies.ts";
import { findAnswer, type ParsedReply } from "../reply-json.ts";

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

export function noSuchTask(id: string): UsageError {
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
