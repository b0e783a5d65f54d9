import type { AgentHost } from "../host.ts";
import { claude } from "./claude.ts";
import { expandedEnv } from "./formats.ts";

/** With its events named in this case, GitHub Copilot CLI gives its fields and tools Claude Code's names. */
export const copilot: AgentHost = {
  name: "copilot",
  events: {
    UserPromptSubmit: { phase: "prompt" },
    PreToolUse: { phase: "before", matcher: "Bash|Edit|Write" },
    PostToolUse: { phase: "after", matcher: "Read|Edit|Write" },
    Stop: { phase: "stop" },
  },
  tools: { Bash: "shell", Edit: "edit", Write: "edit", Read: "read" },
  deny: (reason) => ({ permissionDecision: "deny", permissionDecisionReason: reason }),
  resume: claude.resume,

  settingsFolder: ".github/hooks",
  hooksFile: ".github/hooks/proofmark.json",
  hooks: {
    preamble: { version: 1 },
    entry: (bash, timeoutSec, matcher) => ({ type: "command", matcher, bash, timeoutSec }),
    deniesOnlyByReply: true,
  },
  mcp: { file: ".mcp.json", options: expandedEnv },
  skillsFolder: ".agents/skills",
  gaps: "Copilot CLI runs the project's hooks only in a folder that you have trusted.",
};
