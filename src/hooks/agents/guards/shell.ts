import type { GuardContext } from "../host.ts";
import { expandGitAlias } from "../shell/aliases.ts";
import { type ProgramCall, programCallsIn } from "../shell/calls.ts";
import { gitCallOf } from "../shell/git.ts";
import { findWrittenFiles } from "../shell/writes.ts";
import { checkBypass } from "./bypass.ts";
import { checkFileWrite } from "./files.ts";

/** Parsing cannot be broken off at the deadline, so it is not begun on more than this. */
const MOST_CHARACTERS = 500_000;

export async function checkShellCommand(command: string, { cwd }: GuardContext): Promise<string | undefined> {
  if (command.length > MOST_CHARACTERS) throw new Error("the command is too long to parse");
  const calls: ProgramCall[] = [];
  for (const call of programCallsIn(command, cwd)) calls.push(...(await expandGitAlias(call)));

  for (const call of calls) {
    const objection = checkBypass(call) ?? findWrittenFiles(call).map(checkFileWrite).find(Boolean);
    if (objection) return objection;
  }
  const gitCalls = calls.flatMap((call) => gitCallOf(call) ?? []);
  if (!gitCalls.some(({ subcommand }) => subcommand === "commit" || subcommand === "push")) return undefined;
  return (await import("./receipt.ts")).checkReceipts(gitCalls);
}
