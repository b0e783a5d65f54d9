import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { messageOf } from "../../core/errors.ts";
import { type Environment, scrubbedEnvironment } from "./environment.ts";
import { failureSummary } from "./failure-summary.ts";
import { OUTPUT_LIMIT_MB, OutputCollector } from "./output.ts";
import { systemTable } from "./process-table.ts";
import { ProcessTree } from "./process-tree.ts";
import { MARK, startWatcher } from "./watcher.ts";

const POLL_MS = 200;

/** Node fires a timer with any longer delay at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A string runs in the shell; a list is a program and its arguments, and never does. */
export type Command = string | readonly string[];

export interface RunOptions {
  cwd: string;
  timeoutMs: number;
  /** The whole environment; the scrubbed one when absent. */
  env?: Environment;
  /** Written to stdin. Without it, stdin is closed. */
  input?: string | Buffer;
  /** The most resident memory that the command and its descendants may hold together. */
  memoryMb?: number;
  /** Aborting ends the command, and `run` then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface RunResult {
  /** After "too-much-output", the stream that overflowed is cut to its last lines. */
  end: "exited" | "signalled" | "timed-out" | "out-of-memory" | "too-much-output" | "not-started";
  /** The exit code; null unless `end` is "exited". */
  code: number | null;
  stdout: string;
  stderr: string;
  ms: number;
}

type UntimedResult = Omit<RunResult, "ms">;

/** Runs a command to its end in a process group of its own, and leaves none of its processes behind. */
export async function run(command: Command, options: RunOptions): Promise<RunResult> {
  options.signal?.throwIfAborted();
  const started = performance.now();
  const outcome = await start(command, options);
  options.signal?.throwIfAborted();
  return { ...outcome, ms: Math.round(performance.now() - started) };
}

async function start(command: Command, options: RunOptions): Promise<UntimedResult> {
  const { cwd, env = scrubbedEnvironment() } = options;
  const [program = "", ...args] = typeof command === "string" ? ["/bin/sh", "-c", command] : command;
  const id = randomUUID();
  try {
    startWatcher();
    const child = spawn(program, args, { cwd, env: { ...env, [MARK]: id }, detached: true });
    if (child.pid === undefined) throw (await once(child, "error"))[0];
    return supervise(child, new ProcessTree(child.pid, `${MARK}=${id}`, systemTable), options);
  } catch (error) {
    // Node blames a missing folder on the program.
    const stderr = fs.existsSync(cwd) ? messageOf(error) : `There is no folder ${cwd}.`;
    return { end: "not-started", code: null, stdout: "", stderr };
  }
}

async function supervise(
  child: ChildProcessWithoutNullStreams,
  family: ProcessTree,
  { input, timeoutMs, memoryMb = Number.POSITIVE_INFINITY, signal }: RunOptions,
): Promise<UntimedResult> {
  let stop: (end: RunResult["end"]) => void = () => undefined;
  const stopped = new Promise<RunResult["end"]>((resolve) => {
    stop = resolve;
  });
  const outputs = [child.stdout, child.stderr].map(
    (pipe) => new OutputCollector(pipe, () => stop("too-much-output")),
  );
  child.stdin.on("error", () => undefined).end(input);
  child.once("exit", (code) => stop(code === null ? "signalled" : "exited"));
  const abort = (): void => stop("signalled");
  signal?.addEventListener("abort", abort);
  const deadline = setTimeout(() => stop("timed-out"), Math.min(timeoutMs, LONGEST_TIMER_MS));
  // This runs without a limit too, since it is also how descendants are met before they lose their parents.
  const poll = setInterval(async () => {
    if ((await family.residentMb()) > memoryMb) stop("out-of-memory");
  }, POLL_MS);

  const cause = await stopped;
  signal?.removeEventListener("abort", abort);
  clearTimeout(deadline);
  clearInterval(poll);
  await family.end();
  child.stdin.destroy();
  const [stdout = "", stderr = ""] = await Promise.all(outputs.map((output) => output.finish()));
  const end = outputs.some((output) => output.overflowed) ? "too-much-output" : cause;
  return { end, code: end === "exited" ? child.exitCode : null, stdout, stderr };
}

/** How a run ended, to follow the program's name: "timed out after 30 s", "exited with code 2: <its last words>". */
export function describeEnd({ end, code, stdout, stderr, ms }: RunResult): string {
  const how = {
    exited: `exited with code ${code}`,
    signalled: "was ended by a signal",
    "timed-out": `timed out after ${Math.round(ms / 1000)} s`,
    "out-of-memory": "went over the memory limit",
    "too-much-output": `was stopped after printing more than ${OUTPUT_LIMIT_MB} MB`,
    "not-started": "could not be started",
  }[end];
  const lastWords = failureSummary(stderr.trim() || stdout.trim());
  return lastWords ? `${how}: ${lastWords}` : how;
}
