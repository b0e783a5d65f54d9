import type { Command } from "commander";

export function addMcpCommand(program: Command): void {
  program
    .command("mcp")
    .description("serve Proofmark to a coding agent over stdio")
    .option("--json", "accepted for uniformity: the protocol is JSON already")
    .addHelpText(
      "after",
      `
Examples:
  proofmark mcp                    what the agent's host runs
  proofmark init --agent claude    registers the server with that host`,
    )
    .action(async () => (await import("../../mcp/server.ts")).serve());
}
