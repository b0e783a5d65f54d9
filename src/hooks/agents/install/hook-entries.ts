// Adds Proofmark's entries to a host's hooks, and brings up to date those that an earlier release wrote.
import type { JSONPath } from "jsonc-parser";
import { type AgentHookPhase, type AgentHost, type HookEntryFormat, secondsFor } from "../host.ts";
import { valueAt, withDefault, withValue } from "./json-text.ts";
import { hookCommand } from "./launcher.ts";

/** The host waits this much longer than the hook takes, so that the hook always gets to answer. */
const MARGIN_SECONDS = 10;

/** Release 0.1.0 started the project's copy, the one on the PATH or its own, and gave every event 30 seconds. */
const RELEASED_COMMANDS = [
  /^node "(\.|\$\w+_PROJECT_DIR|\$\(git rev-parse --show-toplevel\))\/node_modules\/proofmark\/dist\/proofmark\.js" hook \w+$/,
  /^proofmark hook \w+$/,
  /^(\/\S+|'\/.+') (\/\S+|'\/.+)\/dist\/proofmark\.js'? hook \w+$/,
];
const RELEASED_SECONDS = 30;

/** A command or a timeout that a person has changed stays as it is. */
export function withHooks(
  original: string,
  host: AgentHost,
  format: HookEntryFormat,
  commandFor = (phase: AgentHookPhase): string => hookCommand(host, format, phase),
): string {
  let text = original;
  for (const [key, value] of Object.entries(format.preamble ?? {})) text = withDefault(text, [key], value);
  for (const [event, { phase, matcher }] of Object.entries(host.events)) {
    text = withDefault(text, ["hooks", event], []);
    const entries = valueAt(text, ["hooks", event]);
    if (!Array.isArray(entries)) throw new Error(`"hooks.${event}" is not a list`);
    const entry = format.entry(commandFor(phase), secondsFor(phase) + MARGIN_SECONDS, matcher);
    const ours = handlersIn(entries).filter((handler) => callsProofmark(handler, host));
    if (ours.length === 0) text = withValue(text, ["hooks", event, -1], entry);

    const timeoutIn = (made: object): unknown => handlersIn([made])[0]?.timeout;
    for (const { place, command, timeout } of ours) {
      if (!RELEASED_COMMANDS.some((pattern) => pattern.test(command))) continue;
      text = withValue(text, ["hooks", event, ...place, "command"], commandFor(phase));
      if (timeout !== timeoutIn(format.entry("", RELEASED_SECONDS))) continue;
      text = withValue(text, ["hooks", event, ...place, "timeout"], timeoutIn(entry));
    }
  }
  return text;
}

/** The same hooks for a session that was started in a subfolder. At the root they stand aside for the shared ones. */
export function withSubfolderHooks(
  text: string,
  host: AgentHost,
  format: HookEntryFormat,
  variable: string,
): string {
  const toRoot = `$(git -C "${variable}" rev-parse --show-toplevel)/`;
  const commandFor = (phase: AgentHookPhase): string =>
    `[ -e "${variable}/.git" ] || ${hookCommand(host, { ...format, toRoot }, phase)}`;
  return withHooks(text, host, format, commandFor);
}

/** The commands in a hooks file that call Proofmark. */
export function ourCommands(text: string, host: AgentHost): string[] {
  return Object.values(Object(valueAt(text, ["hooks"])))
    .flatMap((entries) => (Array.isArray(entries) ? handlersIn(entries) : []))
    .filter((handler) => callsProofmark(handler, host))
    .map(({ command }) => command);
}

interface Handler {
  /** Where it is in its event's list. */
  place: JSONPath;
  command: string;
  timeout: unknown;
}

/** An entry is a handler itself, or holds a list of them. */
function handlersIn(entries: unknown[], parent: JSONPath = []): Handler[] {
  return entries.flatMap((entry, index) => {
    const { hooks, bash, command = bash, timeout } = Object(entry);
    if (Array.isArray(hooks)) return handlersIn(hooks, [...parent, index, "hooks"]);
    return { place: [...parent, index], command: String(command), timeout };
  });
}

function callsProofmark({ command }: Handler, { name }: AgentHost): boolean {
  return new RegExp(`proofmark.* hook ${name}\\b`).test(command);
}
