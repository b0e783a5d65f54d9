import { text } from "node:stream/consumers";
import type { Command } from "commander";
import { UsageError } from "../../core/errors.ts";
import type { Task } from "../../core/task.ts";
import { count } from "../../core/text.ts";

interface Flags {
  json?: boolean;
  id?: string;
}

export function addTaskCommands(program: Command): void {
  const task = program
    .command("task")
    .description("let your own coding agent be the reviewer")
    .addHelpText("after", "\nExamples:\n  proofmark task next");
  task
    .command("next")
    .description("print every task that can be done now")
    .option("--id <id>", "only this task")
    .option("--json", "print JSON")
    .addHelpText("after", "\nExample:\n  proofmark task next --json")
    .action(next);
  task
    .command("submit <id>")
    .description("read the reply to a task from stdin")
    .option("--json", "print JSON")
    .addHelpText("after", "\nExample:\n  proofmark task submit ID < /tmp/reply.json")
    .action(submit);
}

async function next({ id, json }: Flags): Promise<void> {
  const { nextTasks } = await import("../../models/agent/tasks.ts");
  const { tasks } = await nextTasks({ id });
  print(json ? { tasks } : tasks.map(describe).join("\n\n") || "No task is waiting. Run Proofmark to go on.");
}

async function submit(id: string, { json }: Flags): Promise<void> {
  if (process.stdin.isTTY) throw new UsageError("There is no reply on stdin.", "Pipe it in, or add < FILE.");
  const { submitTask } = await import("../../models/agent/tasks.ts");
  const { remaining } = await submitTask(id, await text(process.stdin));
  const onward = remaining > 0 ? `${count(remaining, "task")} to go.` : "Run Proofmark again to go on.";
  print(json ? { remaining } : `Accepted. ${onward}`);
}

function describe({ id, kind, pass, cycle, prompt, schema }: Task): string {
  return [
    `=== Task ${id}: ${kind}, ${pass}, cycle ${cycle} ===`,
    // The prompt quotes the change, which must not be able to drive the terminal.
    prompt.replace(/[^\P{Cc}\n\t]/gu, "?"),
    `The reply's schema: ${JSON.stringify(schema)}`,
    `Give the reply on stdin to: proofmark task submit ${id}`,
  ].join("\n\n");
}

function print(output: string | object): void {
  const shown = typeof output === "string" ? output : JSON.stringify({ version: 1, ...output }, null, 2);
  process.stdout.write(`${shown}\n`);
}
