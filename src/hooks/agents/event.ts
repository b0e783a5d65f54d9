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
  const input = fieldsOf(
    typeof event.tool_input === "string" ? { input: event.tool_input } : (event.tool_input ?? event),
  );
  const cwd = path.resolve(
    textOf(event.cwd, [event.workspace_roots].flat()[0]),
    tool === "shell" ? textOf(input.dir_path, input.workdir, input.working_directory) : "",
  );
  const session = textOf(event.session_id, event.conversation_id);
  if (phase === "prompt") {
    const text = textOf(event.prompt);
    // When the hook sends an agent back to work, some hosts report its reason as a new prompt.
    return {
      phase,
      cwd,
      session,
      action: text.startsWith("Proofmark: ") ? undefined : { kind: "prompt", text },
    };
  }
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
  // Copilot reports a patch under the name of its editing tool.
  const patch = textOf(input.patchText, input.input, input.patch, tool === "patch" && commandOf(input));
  const edits = patch ? editsInPatch(patch, cwd) : editsOf(input, cwd);
  const isKnown = phase === "after" || tool === "read";
  return isKnown ? { kind: "seen", files: edits.map((edit) => edit.file) } : { kind: "edit", edits };
}

function commandOf({ command }: Fields): string {
  if (!Array.isArray(command)) return textOf(command);
  return command.map((word) => singleQuoted(textOf(word))).join(" ");
}

function editsOf(input: Fields, cwd: string): AgentEdit[] {
  const name = textOf(input.file_path, input.filePath, input.notebook_path, input.absolute_path, input.path);
  if (!name) return [];
  const file = path.resolve(cwd, name);
  const whole = input.content ?? input.contents ?? input.file_text;
  if (typeof whole === "string") return [{ file, added: whole }];
  return (Array.isArray(input.edits) ? input.edits.map(fieldsOf) : [input]).map((edit) => ({
    file,
    added: textOf(edit.new_string, edit.newString, edit.new_str, edit.new_source),
    replaced: textOf(edit.old_string, edit.oldString, edit.old_str),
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
