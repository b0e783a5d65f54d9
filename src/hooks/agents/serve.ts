// This runs before every tool call of an agent. What an ordinary command does not need is loaded lazily.

import type { Readable } from "node:stream";
import { tryParseJson } from "../../core/json.ts";
import { parseAgentEvent } from "./event.ts";
import { type AgentAction, type AgentHost, type GuardContext, secondsFor } from "./host.ts";
import { mayCommit, mayNeedGuard, mayWrite } from "./shell/prefilter.ts";

interface AgentHookResponse {
  /** For stdout. Absent when the host takes silence to mean that the call is allowed. */
  reply?: object;
  /** For stderr: what was allowed unchecked, and why. */
  warning?: string;
}

interface AgentHookInput {
  text: string;
  /** Undefined if the text is not JSON, or was cut short. */
  document: unknown;
}

const MOST_BYTES = 32 * 1024 * 1024;
const READ_TIMEOUT_MS = 2000;
/** Past this size, trying to parse after each chunk would cost more than waiting for the end. */
const EAGER_BYTES = 256 * 1024;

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

export async function respondToEvent(
  host: AgentHost,
  input: AgentHookInput,
  deadlineMs?: number,
): Promise<AgentHookResponse> {
  if (input.document === undefined)
    return uncheckedResponse(host, input.text, "the event is not whole JSON", host.allow);
  const { phase, action, cwd, session } = parseAgentEvent(host, input.document);
  const allow = phase === "before" ? host.allow : undefined;
  if (!action) return { reply: allow };
  try {
    return await withDeadline(deadlineMs ?? secondsFor(phase) * 1000, async (signal) => {
      const context = { host, cwd, session, signal };
      if (action.kind === "stop") return respondToStop(action.isRepeat, context);
      const reason = await checkAction(action, context);
      return { reply: reason === undefined ? allow : host.deny(`Proofmark: ${reason}`) };
    });
  } catch (error) {
    const { message, remedy = "" } = error as Error & { remedy?: string };
    if (action.kind === "stop") return tell(host, `the agent's work was not checked. ${message} ${remedy}`);
    return uncheckedResponse(
      host,
      action.kind === "shell" ? action.command : "",
      `${message} ${remedy}`,
      allow,
    );
  }
}

async function respondToStop(isRepeat: boolean, context: GuardContext): Promise<AgentHookResponse> {
  const { toAgent, toPerson } = await (await import("./turn.ts")).endTurn(isRepeat, context);
  if (toAgent) return { reply: context.host.resume(`Proofmark: ${toAgent}`) };
  return toPerson ? tell(context.host, toPerson) : {};
}

function tell(host: AgentHost, message: string): AgentHookResponse {
  return host.tell ? { reply: host.tell(`Proofmark: ${message.trim()}`) } : { warning: message.trim() };
}

async function checkAction(
  action: Exclude<AgentAction, { kind: "stop" }>,
  context: GuardContext,
): Promise<string | undefined> {
  switch (action.kind) {
    case "shell":
      if (!(await needsParsing(action.command, context.cwd))) return undefined;
      return (await import("./guards/shell.ts")).checkShellCommand(action.command, context);
    case "edit":
      return (await import("./guards/edits.ts")).checkEdits(action.edits, context);
    case "seen":
      await (await import("./guards/edits.ts")).recordSeenFiles(action.files, context);
      return undefined;
    case "prompt":
      await (await import("./turn.ts")).beginTurn(action.text, context);
      return undefined;
  }
}

async function needsParsing(command: string, cwd: string): Promise<boolean> {
  if (mayNeedGuard(command, cwd)) return true;
  return mayWrite(command) && (await import("./worktree.ts")).hasHalt(cwd);
}

/** The response when a check fails. A commit or push is denied. Anything else is allowed, or a bug of ours would stop all work. */
function uncheckedResponse(
  host: AgentHost,
  text: string,
  cause: string,
  allow: object | undefined,
): AgentHookResponse {
  const why = cause.trim().replace(/\.$/, "");
  if (!mayCommit(text)) return { reply: allow, warning: `this step was not checked: ${why}.` };
  const remedy =
    'Run "proofmark verify", then give the git command by itself. If that fails too, tell the user.';
  return { reply: host.deny(`Proofmark could not check this commit or push: ${why}. ${remedy}`) };
}

function withDeadline<T>(ms: number, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new Error(`there was no answer in ${ms / 1000} seconds`));
      controller.abort();
    }, ms);
    work(controller.signal)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}

/** Reads one JSON document, without relying on the stream to end. */
function readInput(stream: Readable): Promise<AgentHookInput> {
  const chunks: Buffer[] = [];
  let size = 0;
  const soFar = (): AgentHookInput => {
    const text = Buffer.concat(chunks).toString().trim();
    return { text, document: tryParseJson(text) };
  };
  return new Promise((resolve) => {
    const finish = (input: AgentHookInput): void => {
      clearTimeout(timer);
      resolve(input);
    };
    const timer = setTimeout(() => finish(soFar()), READ_TIMEOUT_MS);
    for (const ending of ["end", "error"]) stream.on(ending, () => finish(soFar()));
    stream.on("data", (chunk: Buffer) => {
      size += chunk.length;
      // The excess is still read, so that the host's write does not fail.
      if (size <= MOST_BYTES) chunks.push(chunk);
      const input = size <= EAGER_BYTES ? soFar() : undefined;
      if (input?.document !== undefined) finish(input);
    });
  });
}
