import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Selection } from "../core/change.ts";
import { GATE_SPELLINGS, PROFILES } from "../core/gates.ts";
import type { ProgressEvent } from "../core/verdict.ts";
import { nextTasks, submitTask } from "../models/agent-tasks.ts";
import { listFindings } from "../operations/findings/findings.ts";
import { status } from "../operations/status/status.ts";
import { judge } from "../pipeline/judge.ts";
import { type Jobs, wait } from "./jobs.ts";
import { cwd, READ_ONLY, toolResult } from "./tool-result.ts";

const JOBS = {
  run: "Runs every gate on the change and gives the verdict. A whole run that passes earns the receipt for a commit.",
  scan: "Runs only the built-in scans, in well under a second. It earns no receipt.",
  review: "Runs the scans and the review. It earns no receipt.",
};

const inputSchema = z.strictObject({
  cwd,
  change: z.enum(["uncommitted", "staged", "committed", "full"]).default("uncommitted"),
  base: z.string().optional().describe("Judge the branch against its merge base with this ref instead."),
  paths: z.array(z.string()).optional(),
  only: z.array(z.enum(GATE_SPELLINGS)).optional(),
  profile: z.enum(PROFILES).optional(),
  deep: z.boolean().optional(),
  intent: z.string().optional().describe("What the change is meant to do."),
  wait,
});

export function addJudgingTools(server: McpServer, jobs: Jobs): void {
  for (const job of ["run", "scan", "review"] as const) {
    server.registerTool(
      job,
      { description: JOBS[job], inputSchema },
      ({ change: kind, base, wait: seconds, ...options }, context) => {
        const change: Selection = base === undefined ? { kind } : { kind: "base", ref: base };
        return jobs.start(
          (signal, progress) =>
            judge({ ...options, job, change, signal, onProgress: (event) => report(event, progress) }),
          seconds,
          context,
        );
      },
    );
  }
}

function report(event: ProgressEvent, progress: (doing: string) => void): void {
  if (event.kind === "step") progress(`${event.gate}: ${event.doing}`);
  if (event.kind === "finished") progress(`${event.row.gate}: ${event.row.result}`);
}

export function addReadingTools(server: McpServer): void {
  server.registerTool(
    "status",
    {
      description:
        "Says where the branch stands: what receipts cover, what blocks, any halt or waiting tasks, and the next step.",
      inputSchema: z.strictObject({ cwd }),
      annotations: READ_ONLY,
    },
    (options) => toolResult(() => status(options)),
  );
  server.registerTool(
    "findings",
    {
      description: "Lists findings from the ledger.",
      inputSchema: z.strictObject({
        cwd,
        outcome: z.enum(["pending", "accepted", "rejected"]).default("pending"),
        limit: z.int().positive().default(100),
      }),
      annotations: READ_ONLY,
    },
    (options) => toolResult(async () => ({ findings: await listFindings(options) })),
  );
}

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
