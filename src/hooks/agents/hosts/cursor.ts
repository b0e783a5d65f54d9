import type { AgentHost } from "../host.ts";

export const cursor: AgentHost = {
  name: "cursor",
  events: {
    beforeSubmitPrompt: { phase: "prompt" },
    beforeShellExecution: { phase: "before", tool: "shell" },
    preToolUse: { phase: "before", matcher: "Write|Delete" },
    postToolUse: { phase: "after", matcher: "Read|Write" },
    stop: { phase: "stop" },
  },
  tools: { Shell: "shell", Write: "edit", Delete: "edit", Read: "read" },
  deny: (reason) => ({ permission: "deny", user_message: reason, agent_message: reason }),
  resume: (reason) => ({ followup_message: reason }),
  allow: { permission: "allow" },

  settingsFolder: ".cursor",
  hooksFile: ".cursor/hooks.json",
  hooks: { preamble: { version: 1 }, entry: (command, timeout, matcher) => ({ matcher, command, timeout }) },
  mcp: { file: ".cursor/mcp.json", rootVariable: "workspaceFolder" },
  skillsFolder: ".agents/skills",
};
