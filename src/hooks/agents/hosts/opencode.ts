import type { AgentHost } from "../host.ts";

/** OpenCode has plugins in place of hooks. Ours sends these events, and carries out these replies. */
export const opencode: AgentHost = {
  name: "opencode",
  events: {
    "chat.message": { phase: "prompt" },
    "tool.execute.before": { phase: "before" },
    "tool.execute.after": { phase: "after" },
    "session.idle": { phase: "stop" },
  },
  tools: {
    bash: "shell",
    edit: "edit",
    multiedit: "edit",
    write: "edit",
    apply_patch: "patch",
    read: "read",
  },
  deny: (deny) => ({ deny }),
  resume: (resume) => ({ resume }),
  tell: (tell) => ({ tell }),

  settingsFolder: ".opencode",
  hooksFile: ".opencode/plugins/proofmark.js",
  hooks: { plugin: "opencode.js" },
  skillsFolder: ".agents/skills",
  gaps: '"opencode run" exits without waiting for the check at the end of its turn.',
};
