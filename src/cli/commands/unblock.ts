import type { Command } from "commander";

export function addUnblockCommand(program: Command): void {
  program
    .command("unblock")
    .description("let a halted review or fix loop go on; its findings stay open")
    .requiredOption("--why <text>", "what was decided, for the record")
    .option("--json", "print one JSON document and nothing else")
    .addHelpText("after", '\nExamples:\n  proofmark unblock --why "Agreed that the limit is in cents"')
    .action(async ({ why, json }: { why: string; json?: boolean }) => {
      const { unblock } = await import("../../gates/review/state.ts");
      const { lifted } = await unblock({ why });
      const message = lifted ? "The halt is lifted. Run proofmark again." : "This branch is not halted.";
      process.stdout.write(`${json ? JSON.stringify({ version: 1, lifted }) : message}\n`);
    });
}
