import { text } from "node:stream/consumers";
import { parseUpdates, type RefUpdate } from "./outgoing.ts";

/**
 * What is being pushed, and where. The pre-commit framework keeps git's arguments and input to itself, and
 * tells its hooks of one ref through the environment. It gives no ids for a history that is all new.
 */
export async function readPushInput([remote]: readonly string[]): Promise<{
  remote: string;
  updates: RefUpdate[];
}> {
  const { env } = process;
  if (remote !== undefined || env.PRE_COMMIT !== "1")
    return { remote: remote ?? "origin", updates: parseUpdates(await text(process.stdin)) };
  const local = env.PRE_COMMIT_TO_REF ?? env.PRE_COMMIT_LOCAL_BRANCH ?? "HEAD";
  const line = [local, env.PRE_COMMIT_REMOTE_BRANCH ?? local, env.PRE_COMMIT_FROM_REF ?? "0".repeat(40)];
  return { remote: env.PRE_COMMIT_REMOTE_NAME ?? "origin", updates: parseUpdates(line.join(" ")) };
}
