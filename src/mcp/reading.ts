import type { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { listFindings } from "../operations/findings/findings.ts";
import { status } from "../operations/status/status.ts";
import { cwd, READ_ONLY, toolResult } from "./tool-result.ts";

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
