import fs from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { Option } from "commander";
import type { Selection } from "../core/change.ts";
import { messageOf, UsageError } from "../core/errors.ts";

export interface ChangeFlags {
  staged?: boolean;
  committed?: boolean;
  base?: string;
  full?: boolean;
  diff?: string;
}

/** The options that choose a change. At most one may be given. */
export function changeOptions(): Option[] {
  const options = [
    new Option("--staged", "the index, against HEAD"),
    new Option("--committed", "this branch, against the default branch"),
    new Option("--base <ref>", "this branch, against its merge base with <ref>"),
    new Option("--full", "every file, as if all were new"),
    new Option("--diff <file>", 'a patch on top of HEAD; "-" reads it from stdin'),
  ];
  const rivalsOf = (option: Option): string[] =>
    options.filter((other) => other !== option).map((other) => other.name());
  return options.map((option) => option.conflicts(rivalsOf(option)).helpGroup("Which change:"));
}

export async function readSelection({
  staged,
  committed,
  base,
  full,
  diff,
}: ChangeFlags): Promise<Selection> {
  if (staged) return { kind: "staged" };
  if (committed) return { kind: "committed" };
  if (full) return { kind: "full" };
  if (base !== undefined) return { kind: "base", ref: base };
  if (diff !== undefined) return { kind: "patch", patch: await readPatch(diff) };
  return { kind: "uncommitted" };
}

async function readPatch(file: string): Promise<Buffer> {
  if (file === "-" && process.stdin.isTTY) {
    throw new UsageError(
      "Nothing is piped to --diff -.",
      'Pipe a patch in, as in "git diff | proofmark --diff -".',
    );
  }
  try {
    return await (file === "-" ? buffer(process.stdin) : fs.readFile(file));
  } catch (error) {
    throw new UsageError(
      `Cannot read the patch: ${messageOf(error)}.`,
      'Give --diff a file, or "-" for stdin.',
    );
  }
}
