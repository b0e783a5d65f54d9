import { Argument, type Command } from "commander";
import { HOST_NAMES } from "../../hooks/agents/hosts/index.ts";
import { serveIfHost } from "../hook-call.ts";

/** For --help and wrong calls. bin.ts answers a host's own call without loading commander. */
export function addHookCommand(program: Command): void {
  program
    .command("hook")
    .description("answer a coding agent's hook event, read from stdin")
    .addArgument(new Argument("<host>", "whose protocol to speak").choices(HOST_NAMES))
    .option("--json", "changes nothing: the answer is always the host's JSON")
    .addHelpText("after", "\nExamples:\n  proofmark hook claude < event.json")
    .action((name: string) => serveIfHost(name));
}
