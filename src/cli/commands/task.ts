import { text } from "node:stream/consumers";
import type { Command } from "commander";
import { UsageError } from "../../core/errors.ts";
import type { Task } from "../../core/task.ts";
import { count } from "../../core/text.ts";
import { addCommand, addGroup } from "../command.ts";
import { type JsonFlag, print } from "../print.ts";

interface Flags extends JsonFlag {
  id?: string;
}

export function addTaskCommands(program: Command): void {
  const task = addGroup(program, "task", "let your own coding agent be the reviewer", ["task next"]);
  addCommand(task, "next", "print every task that can be done now", ["task next --json"])
    .option("--id <id>", "only this task")
    .action(next);
  addCommand(task, "submit <id>", "read the reply to a task from stdin", [
    "task submit ID < /tmp/reply.json",
  ]).action(submit);
}

async function next({ id, json }: Flags): Promise<void> {
  const { nextTasks } = await import("../../models/agent-tasks.ts");
  const { tasks } = await nextTasks({ id });
  print({ tasks }, tasks.map(describe).join("\n\n") || "No task is waiting. Run Proofmark to go on.", {
    json,
  });
}

async function submit(id: string, { json }: Flags): Promise<void> {
  if (process.stdin.isTTY) throw new UsageError("There is no reply on stdin.", "Pipe it in, or add < FILE.");
  const { submitTask } = await import("../../models/agent-tasks.ts");
  const { remaining } = await submitTask(id, await text(process.stdin));
  const onward = remaining > 0 ? `${count(remaining, "task")} to go.` : "Run Proofmark again to go on.";
  print({ remaining }, `Accepted. ${onward}`, { json });
}

function describe({ id, kind, pass, cycle, prompt, schema }: Task): string {
  return [
    `=== Task ${id}: ${kind}, ${pass}, cycle ${cycle} ===`,
    prompt,
    `The reply's schema: ${JSON.stringify(schema)}`,
    `Give the reply on stdin to: proofmark task submit ${id}`,
  ].join("\n\n");
}
