import type { Command } from "commander";

const JSON_OPTION = ["--json", "print one JSON document and nothing else"] as const;
const FORGE_FILE = ".forge/findings.json";

const actions = (): Promise<typeof import("./actions.ts")> => import("./actions.ts");

/** Adds `stats`, and `import` and `export` under `findings`. */
export function addLedgerCommands(program: Command): void {
  program
    .command("stats")
    .description("show false alarms and cost by lens, model and rule")
    .option(...JSON_OPTION)
    .addHelpText("after", "\nExamples:\n  proofmark stats\n  proofmark stats --json")
    .action(async (flags) => (await actions()).showStats(flags));

  const findings =
    program.commands.find((command) => command.name() === "findings") ??
    program.command("findings").description("work with the recorded findings");
  findings
    .command("import")
    .description("take in code-forge's findings; importing again adds nothing")
    .argument("[file]", 'its findings file, or "-" for stdin', FORGE_FILE)
    .option(...JSON_OPTION)
    .addHelpText("after", `\nExamples:\n  proofmark findings import ${FORGE_FILE}`)
    .action(async (file, flags) => (await actions()).importFindings(file, flags));
  findings
    .command("export")
    .description("print every finding in code-forge's format")
    .option(...JSON_OPTION)
    .addHelpText("after", "\nExamples:\n  proofmark findings export > findings.json")
    .action(async () => (await actions()).exportFindings());
}
