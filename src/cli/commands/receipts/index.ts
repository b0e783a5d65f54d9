import type { Command } from "commander";
import { addCommand, addGroup } from "../../command.ts";
import type { ReceiptFlags } from "./actions.ts";

const actions = (): Promise<typeof import("./actions.ts")> => import("./actions.ts");

/** Adds `verify`, `status` and `receipts`. */
export function addReceiptCommands(program: Command): void {
  const base = ["--base <ref>", "everything since the merge base with this, and not one commit"] as const;
  const remote = ["--remote <name>", "the remote that holds the notes", "origin"] as const;

  addCommand(program, "verify [rev]", "say whether receipts cover the staged change, or a commit", [
    "verify",
    "verify HEAD --base origin/main",
  ])
    .option(...base)
    .action(async (rev: string | undefined, flags: ReceiptFlags) =>
      (await actions()).verifyChange(rev, flags),
    );
  addCommand(program, "status", "say what is covered on this branch, and what to do next", [
    "status --json",
  ]).action(async (flags: ReceiptFlags) => (await actions()).showStatus(flags));

  const receipts = addGroup(program, "receipts", "read receipts, and pass them on as git notes", [
    "receipts show HEAD",
  ]);
  addCommand(receipts, "show [rev]", "print the receipts that cover the staged change, or a commit", [
    "receipts show HEAD --json",
  ])
    .option(...base)
    .action(async (rev: string | undefined, flags: ReceiptFlags) =>
      (await actions()).showReceipts(rev, flags),
    );
  addCommand(receipts, "share [rev]", "note a commit's receipts on it, and push the notes", [
    "receipts share --base origin/main",
  ])
    .option(...base)
    .option(...remote)
    .action(async (rev: string | undefined, flags: ReceiptFlags) =>
      (await actions()).shareReceipts(rev, flags),
    );
  addCommand(receipts, "fetch", "take in the receipts that others shared", [
    "receipts fetch --remote upstream",
  ])
    .option(...remote)
    .action(async (flags: ReceiptFlags) => (await actions()).fetchReceipts(flags));
}
