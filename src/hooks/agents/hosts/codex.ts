import type { AgentHost } from "../host.ts";
import { claude } from "./claude.ts";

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

  hooksFile: ".codex/hooks.json",
  entry: claude.entry,
  projectRoot: "$(git rev-parse --show-toplevel)",
  mcpFile: ".codex/config.toml",
  skillsFolder: ".agents/skills",
  nextStep: "Codex skips new hooks until you trust them: open /hooks there.",
};
