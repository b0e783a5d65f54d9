import type { CallToolResult } from "@modelcontextprotocol/server";
import * as z from "zod";
import { explanationOf } from "../core/errors.ts";

/** A host may start the server anywhere, and an agent may move to another worktree. */
export const cwd = z
  .string()
  .optional()
  .describe("A folder in the repository. By default, the server's own.");

/** Lets a host call the tool without asking the user. */
export const READ_ONLY = { readOnlyHint: true };

/** A tool's result: the JSON that the command would print, or the cause and remedy of its failure. */
export async function toolResult(work: () => Promise<object>): Promise<CallToolResult> {
  try {
    const document = { version: 1, ...(await work()) };
    return { content: [{ type: "text", text: JSON.stringify(document) }], structuredContent: document };
  } catch (error) {
    return toolError(explanationOf(error));
  }
}

export function toolError(text: string): CallToolResult {
  return { content: [{ type: "text", text }], isError: true };
}
