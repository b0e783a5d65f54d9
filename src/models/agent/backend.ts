import { type Change, codeTreesOf } from "../../core/change.ts";
import { isInCi } from "../../platform/environment.ts";
import { snapshotWorkingCode } from "../../platform/git/code-tree.ts";
import type { Repository } from "../../platform/git/repository.ts";
import type { ModelBackend } from "../backend.ts";
import { ModelError } from "../model.ts";
import { queueOf } from "./tasks.ts";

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
