import fs from "node:fs";
import { type Command, Help } from "commander";
import { closest, distance } from "fastest-levenshtein";
import { GATE_NAMES } from "../core/gates.ts";

/** The commands in the order in which a new user meets them. */
const HEADINGS: Record<string, string[]> = {
  "Set up:": ["init", "doctor", "hooks", "completions"],
  "Judge a change:": ["run", "scan", "review", "watch", "status", "verify"],
  "Act on the verdict:": ["findings", "fix", "unblock", "overseer", "learn"],
  "Report, and run in CI:": ["report", "publish", "merge", "receipts"],
  "Work with a coding agent:": ["feature", "task", "mcp", "hook"],
  "Measure the review:": ["stats", "lens", "eval"],
};
const ORDER = Object.values(HEADINGS).flat();

/** Lists the program's commands under headings, by name alone. Call it once they are all added. */
export function groupCommands(program: Command): void {
  const rank = (command: Command): number => ORDER.indexOf(command.name());
  program.helpCommand(true).configureHelp({
    subcommandTerm: (command) => command.name(),
    visibleCommands: (command) =>
      new Help()
        .visibleCommands(command)
        .filter((child) => command.commands.includes(child))
        .sort((a, b) => rank(a) - rank(b)),
    // Commander would order the headings by when their commands were added.
    groupItems: (_added, visible, headingOf) => new Help().groupItems(visible, visible, headingOf),
  });
  for (const [heading, names] of Object.entries(HEADINGS)) {
    for (const command of program.commands) if (names.includes(command.name())) command.helpGroup(heading);
  }
}

/** The call that was probably meant by a first word that is no command, and so was taken for a path. */
export function suggestCommand(word: string | undefined, program: Command): string | undefined {
  const commands = program.commands.map((command) => command.name());
  if (!word || word.startsWith("-") || commands.includes(word) || fs.existsSync(word)) return undefined;
  const nearest = closest(word.toLowerCase(), [...commands, ...GATE_NAMES]);
  if (distance(word.toLowerCase(), nearest) > Math.min(2, word.length / 2)) return undefined;
  return commands.includes(nearest) ? `proofmark ${nearest}` : `proofmark run --only ${nearest}`;
}

/** Each required option that a call lacks, with what it is for. Commander names only the first. */
export function missingOptionsOf(command: Command): string[] {
  return command.options
    .filter((option) => option.mandatory && command.getOptionValue(option.attributeName()) === undefined)
    .map(({ flags, description }) => `${flags}: ${description}`);
}
