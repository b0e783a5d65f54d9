import type { Command } from "commander";
import { EXIT_CODES } from "../../core/verdict.ts";
import { addGroup, withOptions } from "../command.ts";
import { type OutputFlags, outputOptions, writeVerdict } from "../output.ts";

export function addMergeCommand(program: Command): void {
  const summary = 'join the verdicts of "run --shard I/N" into that of the whole change';
  const examples = ["merge shards/*.json", "merge shards/*.json --format json --output verdict.json"];
  withOptions(addGroup(program, "merge", summary, examples), outputOptions())
    .argument("<files...>", "each shard's JSON, in any order")
    .option("--times <file>", "record here how long the work took, for the next run's --times")
    .action(mergeAndReport);
}

async function mergeAndReport(files: string[], flags: OutputFlags & { times?: string }): Promise<void> {
  const { mergeFiles } = await import("../../pipeline/shards/files.ts");
  const verdict = await mergeFiles(files, flags.times);
  await writeVerdict(verdict, flags);
  process.exitCode = EXIT_CODES[verdict.status];
}
