import type { Value } from "../../../core/behaviour/value.ts";
import { linesOf } from "../../../core/text.ts";
import { shippedPath } from "../../../platform/package.ts";
import type { Environment } from "../../../platform/process/environment.ts";
import { describeEnd } from "../../../platform/process/run.ts";
import type { BackendRequest, Replayer } from "../backend.ts";

const BUILD_MS = 300_000;

export type Callee = Extract<Value, { kind: "name" }>;

/** Every call to compiled code names its function directly. A method's receiver is its first argument. */
export function partsOfCall(call: Value): { callee: Callee; args: Value[] } {
  if (call.kind !== "call" || call.callee.kind !== "name") throw new Error("Not a call of a named function.");
  return { callee: call.callee, args: call.args };
}

/** Runs a compiler in the suite's folder, and gives what it printed. Rejects with its first complaint. */
export async function compile(
  { session, suite }: BackendRequest,
  command: readonly string[],
  env?: Environment,
  workspace = session.workspace,
): Promise<string> {
  const options = { cwd: suite.dir, env: { ...suite.env, ...env }, timeoutMs: BUILD_MS };
  const result = await workspace.run(command, options);
  if (result.code === 0) return result.stdout;
  const complaint = linesOf(result.stderr).find((line) => /^error|^go: |\.go:\d+/.test(line));
  throw new Error(complaint ?? `${command[0]} ${describeEnd(result)}`);
}

/** `commands` has, by the key that begins a call's line, the program that makes that function's calls. */
export function replayerOf(
  { suite }: BackendRequest,
  commands: ReadonlyMap<string, readonly string[]>,
): Replayer {
  const supervisor = shippedPath("dist/harness/compiled-calls.cjs");
  return {
    command: [process.execPath, supervisor, JSON.stringify([...commands])],
    cwd: suite.dir,
    env: suite.env,
  };
}
