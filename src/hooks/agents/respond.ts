// This runs before every tool call of an agent. What an ordinary command does not need is loaded lazily.
import { parseAgentEvent } from "./event.ts";
import type { AgentAction, AgentHost, GuardContext } from "./host.ts";
import type { AgentHookInput } from "./input.ts";
import { mayCommit, mayNeedGuard, mayWrite } from "./shell/prefilter.ts";

/** A host whose own timeout passes lets the call by without a word, so ours comes first. */
export const DEADLINE_SECONDS = 20;

export interface AgentHookResponse {
  /** For stdout. Absent when the host takes silence for consent. */
  reply?: object;
  /** For stderr: what was let by unchecked, and why. */
  warning?: string;
}

export async function respondToEvent(
  host: AgentHost,
  input: AgentHookInput,
  deadlineMs = DEADLINE_SECONDS * 1000,
): Promise<AgentHookResponse> {
  if (input.document === undefined)
    return uncheckedResponse(host, input.text, "the event is not whole JSON", host.allow);
  const { moment, action, cwd, session } = parseAgentEvent(host, input.document);
  const consent = moment === "before" ? host.allow : undefined;
  if (!action) return { reply: consent };
  try {
    const reason = await withDeadline(deadlineMs, (signal) =>
      checkAction(action, { host, cwd, session, signal }),
    );
    if (reason === undefined) return { reply: consent };
    return { reply: host[moment === "stop" ? "resume" : "deny"](`Proofmark: ${reason}`) };
  } catch (error) {
    const { message, remedy = "" } = error as Error & { remedy?: string };
    return uncheckedResponse(
      host,
      action.kind === "shell" ? action.command : "",
      `${message} ${remedy}`,
      consent,
    );
  }
}

async function checkAction(action: AgentAction, scene: GuardContext): Promise<string | undefined> {
  switch (action.kind) {
    case "shell":
      if (!(await needsParsing(action.command, scene.cwd))) return undefined;
      return (await import("./guards/shell.ts")).checkShellCommand(action.command, scene);
    case "edit":
      return (await import("./guards/edits.ts")).checkEdits(action.edits, scene);
    case "seen":
      await (await import("./guards/edits.ts")).recordSeenFiles(action.files, scene);
      return undefined;
    case "stop":
      return action.isRepeat ? undefined : (await import("./guards/stop.ts")).checkStop(scene);
  }
}

async function needsParsing(command: string, cwd: string): Promise<boolean> {
  if (mayNeedGuard(command, cwd)) return true;
  return mayWrite(command) && (await import("./worktree.ts")).hasHalt(cwd);
}

/** A commit is never let by unchecked. Anything else is, or a fault of ours would stop all work. */
function uncheckedResponse(
  host: AgentHost,
  text: string,
  cause: string,
  consent: object | undefined,
): AgentHookResponse {
  const why = cause.trim().replace(/\.$/, "");
  if (!mayCommit(text)) return { reply: consent, warning: `this step was not checked: ${why}.` };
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
