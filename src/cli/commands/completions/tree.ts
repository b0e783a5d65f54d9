import type { Argument, Command, Option } from "commander";
import { GATE_NAMES } from "../../../core/gates.ts";
import { OVERSEEN_TAGS } from "../../../core/review/oversight.ts";
import { HOST_NAMES } from "../../../hooks/agents/hosts/index.ts";
import { REJECTION_REASONS } from "../../../state/ledger/entry.ts";

/** What a shell can offer for an argument. A list is words with commas between them. */
export type CompletionValues =
  { kind: "words" | "list"; words: readonly string[] } | { kind: "files" | "refs" | "text" };

export interface CompletionFlag {
  /** With its dashes. */
  name: string;
  summary: string;
  values?: CompletionValues;
}

/** What may follow one command. */
export interface CommandCompletions {
  /** The words that lead here: "proofmark findings list". */
  path: string;
  commands: { name: string; summary: string }[];
  flags: CompletionFlag[];
  operands: { values: CompletionValues; variadic: boolean }[];
}

/** Prints the names that `refs` stands for. */
export const LIST_REFS = "git for-each-ref --format='%(refname:short)' refs/heads refs/remotes refs/tags";

const FILES: CompletionValues = { kind: "files" };

/** For what declares no choices: by the option's name, or else by the placeholder in its help. */
const KNOWN: Record<string, CompletionValues> = {
  "--reason": { kind: "words", words: REJECTION_REASONS },
  gates: { kind: "list", words: GATE_NAMES },
  gate: { kind: "words", words: GATE_NAMES },
  tags: { kind: "list", words: OVERSEEN_TAGS },
  host: { kind: "list", words: HOST_NAMES },
  ref: { kind: "refs" },
  rev: { kind: "refs" },
  file: FILES,
  files: FILES,
  folder: FILES,
  paths: FILES,
  set: FILES,
  verdict: FILES,
  verdicts: FILES,
};

/** Every command that help shows, parents first. With no command named, `fallback` runs. */
export function completionsOf(
  command: Command,
  fallback?: Command,
  path = command.name(),
): CommandCompletions[] {
  const help = command.createHelp();
  const children = help.visibleCommands(command).filter((child) => command.commands.includes(child));
  const options = [...(fallback?.options ?? []), ...help.visibleOptions(command)];
  const place = {
    path,
    commands: children.map((child) => ({ name: child.name(), summary: help.subcommandDescription(child) })),
    flags: options.flatMap(flagOf),
    operands: (fallback ?? command).registeredArguments.map((argument) => ({
      values: valuesOf(argument, argument.name()),
      variadic: argument.variadic,
    })),
  };
  return [place, ...children.flatMap((child) => completionsOf(child, undefined, `${path} ${child.name()}`))];
}

function flagOf(option: Option): CompletionFlag[] {
  const { long: name, description: summary, hidden } = option;
  if (!name || hidden) return [];
  const placeholder = /[<[]([\w-]+)/.exec(option.flags)?.[1];
  return [
    { name, summary, values: placeholder ? (KNOWN[name] ?? valuesOf(option, placeholder)) : undefined },
  ];
}

function valuesOf({ argChoices }: Argument | Option, placeholder: string): CompletionValues {
  return argChoices ? { kind: "words", words: argChoices } : (KNOWN[placeholder] ?? { kind: "text" });
}

/** For shells that are not told which operand is which: the first that has anything to offer. */
export function operandValues({ operands }: CommandCompletions): CompletionValues {
  return operands.find(({ values }) => values.kind !== "text")?.values ?? { kind: "text" };
}
