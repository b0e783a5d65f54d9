import type { AgentHost } from "../host.ts";
import { claude } from "./claude.ts";

export const gemini: AgentHost = {
  name: "gemini",
  events: {
    BeforeAgent: { phase: "prompt" },
    BeforeTool: { phase: "before", matcher: "run_shell_command|write_file|replace" },
    AfterTool: { phase: "after", matcher: "read_file|write_file|replace" },
    AfterAgent: { phase: "stop" },
  },
  tools: { run_shell_command: "shell", write_file: "edit", replace: "edit", read_file: "read" },
  deny: (reason) => ({ decision: "deny", reason }),
  resume: (reason) => ({ decision: "deny", reason }),
  tell: claude.tell,

  hooksFile: ".gemini/settings.json",
  entry: (command, seconds, matcher) => claude.entry(command, seconds * 1000, matcher),
  projectRoot: "$GEMINI_PROJECT_DIR",
  mcpFile: ".gemini/settings.json",
  skillsFolder: ".agents/skills",
  nextStep: "Gemini CLI will warn once that the project's hooks have changed.",
};
