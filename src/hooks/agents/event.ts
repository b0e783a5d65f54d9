// Reads a host's event. Any field may be missing or of another type, and a schema library takes too long to load.
import path from "node:path";
import { singleQuoted } from "../../core/shell.ts";
import type { AgentAction, AgentEdit, AgentHookPhase, AgentHost, AgentToolKind } from "./host.ts";

type Fields = Record<string, unknown>;

export interface AgentEvent {
  phase?: AgentHookPhase;
  cwd: string;
  session: string;
  /** Absent when the event is of no concern to any guard. */
  action?: AgentAction;
}

export function parseAgentEvent(host: AgentHost, document: unknown): AgentEvent {
  const event = fieldsOf(document);
  const { phase, tool = host.tools[textOf(event.tool_name)] } =
    host.events[textOf(event.hook_event_name)] ?? {};
  const input = fieldsOf(event.tool_input ?? event);
  const cwd = path.resolve(
    textOf(event.cwd, [event.workspace_roots].flat()[0]),
    tool === "shell" ? textOf(input.dir_path, input.workdir, input.working_directory) : "",
  );
  const session = textOf(event.session_id, event.conversation_id);
  if (phase === "prompt")
    return { phase, cwd, session, action: { kind: "prompt", text: textOf(event.prompt) } };
  if (phase === "stop") {
    // Cursor also reports a turn that the user broke off, which must stay broken off.
    if (event.status === "aborted" || event.status === "error") return { phase, cwd, session };
    const isRepeat = Boolean(event.stop_hook_active) || Number(event.loop_count) > 0;
    return { phase, cwd, session, action: { kind: "stop", isRepeat } };
  }
  return { phase, cwd, session, action: phase && tool && toolAction(phase, tool, input, cwd) };
}

function toolAction(
  phase: AgentHookPhase,
  tool: AgentToolKind,
  input: Fields,
  cwd: string,
): AgentAction | undefined {
  if (tool === "shell") return phase === "before" ? { kind: "shell", command: commandOf(input) } : undefined;
  const edits = tool === "patch" ? editsInPatch(commandOf(input), cwd) : editsOf(input, cwd);
  const isKnown = phase === "after" || tool === "read";
  return isKnown ? { kind: "seen", files: edits.map((edit) => edit.file) } : { kind: "edit", edits };
}

function commandOf({ command }: Fields): string {
  if (!Array.isArray(command)) return textOf(command);
  return command.map((word) => singleQuoted(textOf(word))).join(" ");
}

function editsOf(input: Fields, cwd: string): AgentEdit[] {
  const name = textOf(input.file_path, input.notebook_path, input.absolute_path, input.path);
  if (!name) return [];
  const file = path.resolve(cwd, name);
  const whole = input.content ?? input.contents;
  if (typeof whole === "string") return [{ file, added: whole }];
  return (Array.isArray(input.edits) ? input.edits.map(fieldsOf) : [input]).map((edit) => ({
    file,
    added: textOf(edit.new_string, edit.new_source),
    replaced: textOf(edit.old_string),
  }));
}

/** The edits of a patch in Codex's format. */
export function editsInPatch(patch: string, cwd: string): AgentEdit[] {
  return patch.split(/^\*\*\* /m).flatMap((section) => {
    const [, verb, name] = /^(Add File|Update File|Delete File|Move to): (.+)/.exec(section) ?? [];
    if (!name) return [];
    const marked = (sign: string): string =>
      section
        .split("\n")
        .flatMap((line) => (line.startsWith(sign) ? [line.slice(1)] : []))
        .join("\n");
    const replaced = verb === "Add File" ? undefined : marked("-");
    return [{ file: path.resolve(cwd, name.trim()), added: marked("+"), replaced }];
  });
}

function fieldsOf(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : {};
}

function textOf(...candidates: unknown[]): string {
  return candidates.find((value): value is string => typeof value === "string" && value !== "") ?? "";
}
