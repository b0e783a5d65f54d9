// What every command has in common, so that none can forget it.
import { type Command, Option } from "commander";

/** A command with `--json` and examples, which are written without "proofmark". */
export function addCommand(parent: Command, usage: string, summary: string, examples: string[]): Command {
  return addGroup(parent, usage, summary, examples).addOption(jsonOption());
}

/** As `addCommand`, without `--json`: for one that holds other commands, or that brings `outputOptions`. */
export function addGroup(parent: Command, usage: string, summary: string, examples: string[]): Command {
  const lines = examples.map((example) => `  proofmark ${example}`);
  return parent
    .command(usage)
    .description(summary)
    .addHelpText("after", `\nExamples:\n${lines.join("\n")}`);
}

export function withOptions(command: Command, options: readonly Option[]): Command {
  for (const option of options) command.addOption(option);
  return command;
}

export function jsonOption(): Option {
  return new Option("--json", "print one JSON document and nothing else");
}

/** Reads an option that takes a list with commas, and may be given more than once. */
export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(",")];
}
