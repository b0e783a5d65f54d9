import { Command } from "commander";
import { VERSION } from "../platform/package.ts";
import { addCompletionsCommand } from "./commands/completions/index.ts";
import { addEvalCommand } from "./commands/eval.ts";
import { addFindingsCommands } from "./commands/findings/index.ts";
import { addFixCommand } from "./commands/fix.ts";
import { addHookCommand } from "./commands/hook.ts";
import { addHooksCommands } from "./commands/hooks/index.ts";
import { addJudgeCommands } from "./commands/judge.ts";
import { addStatsCommand } from "./commands/ledger/index.ts";
import { addMcpCommand } from "./commands/mcp.ts";
import { addMergeCommand } from "./commands/merge.ts";
import { addOverseerCommands } from "./commands/overseer.ts";
import { addPublishCommand } from "./commands/publish/index.ts";
import { addReceiptCommands } from "./commands/receipts/index.ts";
import { addReportCommand } from "./commands/report/index.ts";
import { addSetupCommands } from "./commands/setup.ts";
import { addTaskCommands } from "./commands/task.ts";
import { addTeachingCommands } from "./commands/teach.ts";
import { addUnblockCommand } from "./commands/unblock.ts";
import { addWatchCommand } from "./commands/watch.ts";
import { reportFailure } from "./failure.ts";
import { addFeatureCommands } from "./feature/index.ts";
import { groupCommands, missingOptionsOf, suggestCommand } from "./help.ts";
import { refuseNestedRun } from "./nested.ts";

/** The command line. Defining every command takes time, so a call whose `first` word judges a change gets only those. */
export function createProgram(first?: string): Command {
  const program = new Command("proofmark")
    .description("Says whether a change is fit to commit, and why.")
    .version(VERSION)
    .exitOverride()
    .hook("preAction", (_, command) => refuseNestedRun(command))
    // Commander's complaints reach the user through reportFailure, like every other wrong call.
    .configureOutput({ outputError: () => undefined })
    .addHelpText(
      "after",
      `
Examples:
  proofmark                 judge the uncommitted work or, with none, the branch
  proofmark --staged        judge what is about to be committed
  proofmark init            check every commit and push from now on
  proofmark COMMAND --help  a command's options and examples

Exit codes: 0 passed, 1 blocked, 2 wrong call or configuration, 3 a gate could
not decide, 4 waiting for an agent's review, or halted for a person.`,
    );
  addJudgeCommands(program);
  if (program.commands.some((command) => command.name() === first)) return program;
  addWatchCommand(program);
  addMergeCommand(program);
  addReportCommand(program);
  addPublishCommand(program);
  addReceiptCommands(program);
  addSetupCommands(program);
  addTaskCommands(program);
  addFindingsCommands(program);
  addFixCommand(program);
  addFeatureCommands(program);
  addUnblockCommand(program);
  addOverseerCommands(program);
  addStatsCommand(program);
  addTeachingCommands(program);
  addHookCommand(program);
  addHooksCommands(program);
  addEvalCommand(program);
  addMcpCommand(program);
  addCompletionsCommand(program);
  groupCommands(program);
  return program;
}

/** Does what the process's arguments ask, and sets its exit code. */
export async function main(): Promise<void> {
  // A reader such as `head` may close the pipe early. The exit code must still be the verdict's.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE") process.exitCode = reportFailure(error, { json: false });
    });
  }

  const program = createProgram(process.argv[2]);
  const called = [program];
  trackSubcommands(program, called);
  // A process that runs out of work before its answer must not exit 0.
  const abandon = (): void => {
    process.exitCode = reportFailure(new Error("it was left waiting on nothing."), { json: false });
  };
  process.once("beforeExit", abandon);
  try {
    await program.parseAsync();
  } catch (error) {
    process.exitCode = reportFailure(error, {
      json: process.argv.includes("--json"),
      command: called.map((command) => command.name()).join(" "),
      lacking: called.flatMap(missingOptionsOf),
      meant: suggestCommand(process.argv[2], program),
    });
  } finally {
    process.off("beforeExit", abandon);
  }
}

function trackSubcommands(group: Command, called: Command[]): void {
  group.hook("preSubcommand", (_, command) => {
    called.push(command);
    trackSubcommands(command, called);
  });
}
