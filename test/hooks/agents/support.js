import { hostNamed } from "../../../src/hooks/agents/hosts/index.ts";
import { respondToEvent } from "../../../src/hooks/agents/serve.ts";

export const STUB = 'export function refund() {\n  throw new Error("not implemented");\n}\n';

export function send(host, event, deadlineMs) {
  return respondToEvent(hostNamed(host), { text: JSON.stringify(event), document: event }, deadlineMs);
}

export function toolEvent(cwd, tool_name, tool_input, hook_event_name = "PreToolUse") {
  return { hook_event_name, session_id: "one", cwd, tool_name, tool_input };
}

/** Why Claude Code would be refused this tool call; undefined if it is let by. A guard that fails throws. */
export async function denial(cwd, tool, input, event) {
  const { reply, warning } = await send("claude", toolEvent(cwd, tool, input, event));
  if (warning) throw new Error(warning);
  return reply?.hookSpecificOutput.permissionDecisionReason;
}
