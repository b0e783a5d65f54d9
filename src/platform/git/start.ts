// This stands apart because its type is Node's, which the library's published types must not mention.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Environment } from "../process/environment.ts";

export function startGit(
  args: readonly string[],
  { cwd, env }: { cwd: string; env: Environment },
): ChildProcessWithoutNullStreams {
  // Some callers read git's messages, so they must be in English. Nothing may wait on a prompt.
  return spawn("git", args, { cwd, env: { ...env, LC_ALL: "C", GIT_TERMINAL_PROMPT: "0" } });
}
