import type { Command } from "commander";
import { addCommand } from "../command.ts";
import { type JsonFlag, print } from "../print.ts";

export function addUnblockCommand(program: Command): void {
  addCommand(program, "unblock", "let a halted review or fix loop go on; its findings stay open", [
    'unblock --why "Agreed that the limit is in cents"',
  ])
    .requiredOption("--why <text>", "what was decided, for the record")
    .action(async ({ why, json }: JsonFlag & { why: string }) => {
      const { unblock } = await import("../../operations/unblock.ts");
      const { lifted } = await unblock({ why });
      const message = lifted ? "The halt is lifted. Run proofmark again." : "This branch is not halted.";
      print({ lifted }, message, { json });
    });
}
