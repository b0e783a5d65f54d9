import type { Command } from "commander";
import { addCommand } from "../../command.ts";

const FORGE_FILE = ".forge/findings.json";

const actions = (): Promise<typeof import("./actions.ts")> => import("./actions.ts");

export function addStatsCommand(program: Command): void {
  addCommand(program, "stats", "show false alarms and cost by lens, model and rule", [
    "stats",
    "stats --json",
  ]).action(async (flags) => (await actions()).showStats(flags));
}

export function addExchangeCommands(findings: Command): void {
  addCommand(findings, "import", "take in code-forge's findings; importing again adds nothing", [
    `findings import ${FORGE_FILE}`,
  ])
    .argument("[file]", 'its findings file, or "-" for stdin', FORGE_FILE)
    .action(async (file, flags) => (await actions()).importFindings(file, flags));
  addCommand(findings, "export", "print every finding in code-forge's format", [
    "findings export > findings.json",
  ]).action(async () => (await actions()).exportFindings());
}
