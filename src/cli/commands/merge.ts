import type { Command } from "commander";
import { EXIT_CODES } from "../../core/verdict.ts";
import { type OutputFlags, outputOptions, writeVerdict } from "../output.ts";

export function addMergeCommand(program: Command): void {
  const command = program
    .command("merge")
    .description('join the verdicts of "run --shard I/N" into that of the whole change')
    .argument("<files...>", "each shard's JSON, in any order")
    .addHelpText(
      "after",
      "\nExamples:\n  proofmark merge shards/*.json\n  proofmark merge shards/*.json --format json --output verdict.json",
    )
    .action(async (files: string[], flags: OutputFlags) => {
      const { mergeFiles } = await import("../../pipeline/shards/files.ts");
      const verdict = await mergeFiles(files);
      await (await import("../../pipeline/verdicts/last-run.ts")).keepLastRunIn(".", verdict);
      await writeVerdict(verdict, flags);
      process.exitCode = EXIT_CODES[verdict.status];
    });
  for (const option of outputOptions()) command.addOption(option);
}
