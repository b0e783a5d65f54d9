import type { Command } from "commander";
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
