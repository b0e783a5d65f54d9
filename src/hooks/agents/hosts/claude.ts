import type { AgentHost } from "../host.ts";
import { nestedEntry } from "./formats.ts";

/** It has no `allow`, which in Claude Code would skip the user's own permission prompt. */
export const claude: AgentHost = {
  name: "claude",
  events: {
    UserPromptSubmit: { phase: "prompt" },
    PreToolUse: { phase: "before", matcher: "Bash|Edit|MultiEdit|Write|NotebookEdit" },
    PostToolUse: { phase: "after", matcher: "Read|Edit|MultiEdit|Write|NotebookEdit" },
    Stop: { phase: "stop" },
  },
  tools: {
    Bash: "shell",
    Edit: "edit",
    MultiEdit: "edit",
    Write: "edit",
    NotebookEdit: "edit",
    Read: "read",
  },
  deny: (reason) => ({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: reason,
    },
  }),
  resume: (reason) => ({ decision: "block", reason }),
  tell: (systemMessage) => ({ systemMessage }),

  settingsFolder: ".claude",
  hooksFile: ".claude/settings.json",
  hooks: {
    entry: nestedEntry,
    toRoot: "$CLAUDE_PROJECT_DIR/",
    subfolder: { file: ".claude/settings.local.json", variable: "$CLAUDE_PROJECT_DIR" },
  },
  mcp: { file: ".mcp.json" },
  skillsFolder: ".claude/skills",
};
