import { Argument, type Command } from "commander";
import { HOST_NAMES } from "../../hooks/agents/hosts/index.ts";
import { addGroup } from "../command.ts";
import { serveIfHost } from "../hook-call.ts";

/** For --help and wrong calls. bin.ts answers a host's own call without loading commander. */
export function addHookCommand(program: Command): void {
  addGroup(program, "hook", "answer a coding agent's hook event, read from stdin", [
    "hook claude < event.json",
  ])
    .addArgument(new Argument("<host>", "whose protocol to speak").choices(HOST_NAMES))
    .option("--json", "changes nothing: the answer is always the host's JSON")
    .action((name: string) => serveIfHost(name));
}
