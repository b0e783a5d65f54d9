import { CommanderError } from "commander";
import { messageOf, UsageError } from "../core/errors.ts";
import { EXIT_CODES } from "../core/verdict.ts";
import { InterruptedError } from "./interrupt.ts";
import { printJson, say } from "./print.ts";

interface CommandFailure {
  cause: string;
  remedy: string;
  exitCode: number;
}

interface Invocation {
  json: boolean;
  /** The command whose help explains a wrong call. */
  command?: string;
  /** The call that was probably meant, if the first word looks mistyped. */
  meant?: string;
  /** The required options that were not given. */
  lacking?: readonly string[];
}

/** Tells the user why there is no verdict, and returns the exit code. */
export function reportFailure(
  error: unknown,
  { json, command = "proofmark", meant, lacking = [] }: Invocation,
): number {
  // Commander ends --help and --version by throwing.
  if (error instanceof CommanderError && error.exitCode === 0) return 0;
  // A group was named without one of its commands, and Commander has listed them.
  if (error instanceof CommanderError && error.code === "commander.help" && !json) return EXIT_CODES.usage;

  const { cause, remedy: usual, exitCode } = failureOf(error, command, lacking);
  const remedy = meant && exitCode === EXIT_CODES.usage ? `Did you mean "${meant}"? ${usual}` : usual;
  say(`${cause}\n${remedy}`);
  if (process.env.PROOFMARK_DEBUG && error instanceof Error) process.stderr.write(`${error.stack}\n`);
  if (json) printJson({ passed: false, error: { cause, remedy } });
  return exitCode;
}

function failureOf(error: unknown, command: string, lacking: readonly string[]): CommandFailure {
  const cause = messageOf(error);
  if (error instanceof UsageError) return { cause, remedy: error.remedy, exitCode: EXIT_CODES.usage };
  if (error instanceof InterruptedError) return { cause, remedy: error.remedy, exitCode: error.exitCode };
  if (error instanceof CommanderError) {
    const needs = error.code === "commander.missingMandatoryOptionValue" ? lacking : [];
    return {
      cause: error.code === "commander.help" ? "a command is missing" : cause.replace(/^error: /, ""),
      remedy: [...needs.map((option) => `Add ${option}.`), `See "${command} --help".`].join("\n"),
      exitCode: EXIT_CODES.usage,
    };
  }
  return {
    cause: `could not finish: ${cause}`,
    remedy: "If the cause is not plain, run again with PROOFMARK_DEBUG=1 and report what it prints.",
    exitCode: EXIT_CODES.error,
  };
}
