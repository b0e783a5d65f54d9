import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { nextTasks, submitTask } from "../models/agent-tasks.ts";
import { cwd, READ_ONLY, toolResult } from "./tool-result.ts";

export function addTaskTools(server: McpServer): void {
  server.registerTool(
    "task_next",
    {
      description:
        "Gives the review tasks that can be done now. Have a fresh subagent do each, where you can.",
      inputSchema: z.strictObject({ cwd, id: z.string().optional().describe("Only this task.") }),
      annotations: READ_ONLY,
    },
    (options) => toolResult(() => nextTasks(options)),
  );
  server.registerTool(
    "task_submit",
    {
      description: "Hands in the reply to a task. When none remains, run again.",
      inputSchema: z.strictObject({
        cwd,
        id: z.string(),
        reply: z.union([z.looseObject({}), z.string()]).describe("JSON that fits the task's schema."),
      }),
    },
    ({ id, reply, ...options }) =>
      toolResult(() => submitTask(id, typeof reply === "string" ? reply : JSON.stringify(reply), options)),
  );
}
