import type { Command } from "commander";
import { EXIT_CODES } from "../../core/verdict.ts";
import type { StateUpdateResult } from "../../features/record/state-update.ts";
import { withoutControls } from "../../reports/sanitize.ts";
import { addCommand } from "../command.ts";
import { type JsonFlag, print as printResult, say } from "../print.ts";

/** A verb whose examples are written without `proofmark feature`. */
export function addVerb(parent: Command, usage: string, description: string, ...examples: string[]): Command {
  return addCommand(
    parent,
    usage,
    description,
    examples.map((example) => `feature ${example}`),
  );
}

/** Prints the result as JSON, or else its text. Its warnings go to stderr either way. */
export function print(result: object, flags: JsonFlag, text: string): void {
  const warnings = "warnings" in result && Array.isArray(result.warnings) ? result.warnings : [];
  for (const warning of warnings) say(`warning: ${warning}`);
  printResult(result, text, flags);
}

/** Prints what a write to the state did. A commit that git refused makes the exit code 1. */
export function report(flags: JsonFlag, result: StateUpdateResult): void {
  const { message, commitHash, uncommitted } = result;
  print(
    result,
    flags,
    [message, commitHash && `Commit: ${commitHash}`, uncommitted].filter(Boolean).join("\n"),
  );
  if (uncommitted) process.exitCode = EXIT_CODES.fail;
}

/** A line of the loop's progress, kept out of the result. */
export function sayStep(line: string): void {
  process.stderr.write(`${withoutControls(line)}\n`);
}
