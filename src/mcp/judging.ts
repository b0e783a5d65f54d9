import type { McpServer, ServerContext } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Selection } from "../core/change.ts";
import { GATE_NAMES, PROFILES } from "../core/gates.ts";
import type { ProgressEvent } from "../core/verdict.ts";
import { judge } from "../pipeline/judge.ts";
import { cwd, toolResult } from "./tool-result.ts";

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
  only: z.array(z.enum(GATE_NAMES)).optional(),
  profile: z.enum(PROFILES).optional(),
  deep: z.boolean().optional(),
  intent: z.string().optional().describe("What the change is meant to do."),
});

export function addJudgingTools(server: McpServer): void {
  for (const job of ["run", "scan", "review"] as const) {
    server.registerTool(
      job,
      { description: JOBS[job], inputSchema },
      ({ change: kind, base, ...options }, context) => {
        const change: Selection = base === undefined ? { kind } : { kind: "base", ref: base };
        const { signal } = context.mcpReq;
        return toolResult(() => judge({ ...options, job, change, signal, onProgress: progressTo(context) }));
      },
    );
  }
}

/** Clients that ask for progress also extend their timeout by it. */
function progressTo({ mcpReq }: ServerContext): (event: ProgressEvent) => void {
  const progressToken = mcpReq._meta?.progressToken;
  let progress = 0;
  return (event) => {
    const message = describe(event);
    if (progressToken === undefined || !message) return;
    // A client that has gone cannot hear it, and the run is aborted for that anyway.
    mcpReq
      .notify({ method: "notifications/progress", params: { progressToken, progress: ++progress, message } })
      .catch(() => undefined);
  };
}

function describe(event: ProgressEvent): string | undefined {
  if (event.kind === "step") return `${event.gate}: ${event.doing}`;
  return event.kind === "finished" ? `${event.row.gate}: ${event.row.result}` : undefined;
}
