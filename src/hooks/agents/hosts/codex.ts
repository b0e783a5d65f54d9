import type { AgentHost } from "../host.ts";
import { claude } from "./claude.ts";
import { nestedEntry } from "./formats.ts";

/** Codex gives a server next to no environment. These say where settings are kept, and where code may be sent. */
const SETTINGS_VARIABLES = [
  "XDG_CONFIG_HOME",
  "XDG_CACHE_HOME",
  "CODEX_HOME",
  "CLAUDE_CONFIG_DIR",
  "ANTHROPIC_BASE_URL",
  "GOOGLE_GEMINI_BASE_URL",
  "HTTPS_PROXY",
  "NO_PROXY",
];

export const codex: AgentHost = {
  name: "codex",
  events: {
    UserPromptSubmit: { phase: "prompt" },
    PreToolUse: { phase: "before", matcher: "Bash|apply_patch" },
    Stop: { phase: "stop" },
  },
  tools: { Bash: "shell", apply_patch: "patch" },
  deny: claude.deny,
  resume: claude.resume,
  tell: claude.tell,

  settingsFolder: ".codex",
  hooksFile: ".codex/hooks.json",
  hooks: { entry: nestedEntry, toRoot: "$([ -e .git ] || git rev-parse --show-cdup)" },
  mcp: {
    file: ".codex/config.toml",
    options: (variables) => ({
      env_vars: [...variables, ...SETTINGS_VARIABLES],
      tool_timeout_sec: 3600,
      // Without this, "codex exec" refuses every tool that is not read-only.
      default_tools_approval_mode: "approve",
    }),
  },
  skillsFolder: ".agents/skills",
  nextStep: "Codex skips new and changed hooks until you trust them: open /hooks there.",
  gaps:
    "Codex skips hooks in silence until you trust them in /hooks, and calls none for text typed into an open " +
    "shell. Only the git hooks check those commits.",
};
