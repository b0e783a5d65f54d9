// Written by "proofmark init", which keeps it up to date for as long as this line is here.
//
// Hands OpenCode's prompts, tool calls and ends of turns to Proofmark's hook, and adds Proofmark's MCP server.
import { execFile } from "node:child_process";
import { fileURLToPath, URL } from "node:url";

const LAUNCHER = fileURLToPath(new URL("../../.proofmark/launch.sh", import.meta.url));
const WRITING_TOOLS = ["edit", "multiedit", "write", "apply_patch"];
const UNCHECKED = "Proofmark did not run, so it allows no commit or push. Tell the user.";

export const Proofmark = async ({ client, directory }) => {
  const running = new Set();
  /** By session: the agent and model of its turn, and whether the hook has sent it back. */
  const turns = new Map();

  /** Resolves to the hook's reply. If the hook fails, that is a message, and a denial for a commit or push. */
  function ask(hook_event_name, session_id, fields, seconds = 30) {
    return new Promise((resolve) => {
      const options = { cwd: directory, timeout: seconds * 1000 };
      const hook = execFile("sh", [LAUNCHER, "hook", "opencode"], options, (error, stdout, stderr) => {
        // A hook that OpenCode's own end cut short has nothing to say.
        if (!running.delete(hook)) return resolve({});
        if (!error) return resolve(stdout ? JSON.parse(stdout) : { tell: stderr });
        const mayCommit = /\bgit\b.*\b(commit|push)\b/s.test(fields.tool_input?.command ?? "");
        resolve({ tell: stderr || error.message, deny: mayCommit && UNCHECKED });
      });
      running.add(hook);
      hook.stdin.on("error", () => undefined);
      hook.stdin.end(JSON.stringify({ hook_event_name, session_id, cwd: directory, ...fields }));
    }).then((reply) => {
      const body = { message: reply.tell, variant: "warning", duration: 15_000 };
      if (reply.tell) void client.tui.showToast({ body });
      return reply;
    });
  }

  async function endTurn(id) {
    const turn = turns.get(id);
    turns.delete(id);
    if (!turn) return;
    const { resume } = await ask("session.idle", id, { stop_hook_active: turn.isRepeat }, 600);
    // The person may have begun another turn while the tests ran.
    if (!resume || turns.has(id)) return;
    const parts = [{ type: "text", text: resume, metadata: { proofmark: true } }];
    await client.session.promptAsync({ path: { id }, body: { agent: turn.agent, model: turn.model, parts } });
  }

  return {
    async config(config) {
      config.mcp ??= {};
      config.mcp.proofmark ??= { type: "local", command: ["sh", LAUNCHER, "mcp"], timeout: 600_000 };
    },
    async "chat.message"({ sessionID }, { message: { agent, model }, parts }) {
      // A subagent's work is judged when the agent that called it stops.
      if ((await client.session.get({ path: { id: sessionID } })).data?.parentID) return;
      const isRepeat = parts.some((part) => part.metadata?.proofmark);
      turns.set(sessionID, { agent, model, isRepeat });
      if (isRepeat) return;
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      await ask("chat.message", sessionID, { prompt: typed.map((part) => part.text).join("\n") });
    },
    async "tool.execute.before"({ tool, sessionID }, { args }) {
      if (tool !== "bash" && !WRITING_TOOLS.includes(tool)) return;
      const { deny } = await ask("tool.execute.before", sessionID, { tool_name: tool, tool_input: args });
      if (deny) throw new Error(deny);
    },
    async "tool.execute.after"({ tool, sessionID, args }) {
      if (tool !== "read" && !WRITING_TOOLS.includes(tool)) return;
      await ask("tool.execute.after", sessionID, { tool_name: tool, tool_input: args });
    },
    async event({ event: { type, properties } }) {
      // A turn that failed, or that the person broke off, stays ended.
      if (type === "session.error") turns.delete(properties.sessionID);
      if (type === "session.idle") await endTurn(properties.sessionID);
    },
    async dispose() {
      for (const hook of running) hook.kill();
      running.clear();
    },
  };
};
