import type { Command } from "commander";
import { addGroup } from "../command.ts";

export function addMcpCommand(program: Command): void {
  addGroup(program, "mcp", "serve Proofmark to a coding agent over stdio", [
    "mcp                    what the agent's host runs",
    "init --agent claude    registers the server with that host",
  ])
    .option("--json", "changes nothing: the protocol is JSON already")
    .action(async () => (await import("../../mcp/server.ts")).serve());
}
