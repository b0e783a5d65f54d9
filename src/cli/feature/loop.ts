import type { Command } from "commander";
import { squeeze } from "../../core/text.ts";
import { EXIT_CODES } from "../../core/verdict.ts";
import type { LoopResult } from "../../features/loop/loop.ts";
import { untilInterrupted } from "../interrupt.ts";
import { refuseNestedRun } from "../nested.ts";
import { writeVerdict } from "../output.ts";
import type { JsonFlag } from "../print.ts";
import { confirm } from "../prompts.ts";
import { addVerb, print, sayStep } from "./verb.ts";

interface Flags extends JsonFlag {
  epic?: string;
  yes?: boolean;
  force?: boolean;
}

export function addLoopVerb(parent: Command): void {
  addVerb(
    parent,
    "loop <name>",
    "have the builder implement the backlog, one gated commit an item",
    "loop csv-export",
    "loop invoices --epic billing --yes",
  )
    .option("--epic <name>", "the epic that the feature is in")
    .option("--yes", "start without asking")
    .option("--force", "start although the backlog stage is not complete, or the feature is paused")
    .action(loopAndReport);
}

async function loopAndReport(feature: string, flags: Flags): Promise<void> {
  refuseNestedRun();
  const { runLoop } = await import("../../features/loop/loop.ts");
  const { epic, force, yes, json } = flags;
  const consent = yes ? undefined : confirm;
  const result = await untilInterrupted((signal) =>
    runLoop({ feature, epic, force, consent, onStep: sayStep, signal }),
  );
  if (result.verdict && !json) await writeVerdict(result.verdict, { format: "text" });
  print(result, flags, describe(result));
  process.exitCode = EXIT_CODES[result.status];
}

function describe({ items, message }: LoopResult): string {
  const rows = items.flatMap(({ id, status, title, commit, blockedReason }) => [
    `${id}  ${status.padEnd("in_progress".length)}  ${squeeze(title)}${commit ? ` (${commit.slice(0, 7)})` : ""}`,
    ...(blockedReason ? [`     ${squeeze(blockedReason)}`] : []),
  ]);
  return [...rows, "", message].join("\n");
}
