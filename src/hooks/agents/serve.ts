import type { AgentHost } from "./host.ts";
import { readInput } from "./input.ts";
import { type AgentHookResponse, respondToEvent } from "./respond.ts";

/** Answers the event on stdin, and ends the process: stdin may still be open, or a guard still at work. */
export async function serveHook(host: AgentHost): Promise<never> {
  const isNested = process.env.PROOFMARK_NESTED === "1";
  const { reply, warning }: AgentHookResponse = isNested
    ? { reply: host.allow }
    : await respondToEvent(host, await readInput(process.stdin));
  if (warning) await print(process.stderr, `proofmark: ${warning}`);
  if (reply) await print(process.stdout, JSON.stringify(reply));
  process.exit(0);
}

/** Resolves even if the host has stopped listening. */
function print(stream: NodeJS.WriteStream, line: string): Promise<unknown> {
  return new Promise((resolve) => stream.on("error", resolve).write(`${line}\n`, resolve));
}
