import type { AgentHost } from "../host.ts";
import { claude } from "./claude.ts";
import { expandedEnv, nestedEntry } from "./formats.ts";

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

  settingsFolder: ".gemini",
  hooksFile: ".gemini/settings.json",
  hooks: { entry: (command, seconds, matcher) => nestedEntry(command, seconds * 1000, matcher) },
  mcp: { file: ".gemini/settings.json", options: expandedEnv },
  skillsFolder: ".agents/skills",
  nextStep:
    "Start Gemini CLI at the project's root. It will warn once that the project's hooks have changed.",
  gaps:
    "Gemini CLI switches git hooks off in its shell, and runs none of the project's hooks when it is started in a " +
    "subfolder. Start it at the root, or its commits go unchecked until you push them.",
};
