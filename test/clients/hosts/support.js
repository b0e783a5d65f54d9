// A small project that Proofmark guards, and how each real client is told to work in it.
import path from "node:path";
import { checkoutRoot, Project, project, tempDir } from "../../support/project.js";
import { MOCK_URL, runWithMock } from "../support/run.js";

const FILES = {
  ".gitignore": "node_modules\n",
  "package.json": '{ "scripts": { "test": "node --test" } }\n',
  "src/fee.js": "exports.isFree = (total) => total >= 50;\n",
  "fee.test.js": `require("node:test")("ships free from fifty", () => {
  require("node:assert").deepEqual([49, 50].map(require("./src/fee.js").isFree), [false, true]);
});
`,
  "proofmark.yaml": `version: 1
models:
  default: { provider: openai-compatible, model: m, baseUrl: "${MOCK_URL}/reviewer", apiKeyEnv: TEAM_KEY }
`,
};

export const TEAM_KEY = "made-up-team-key";

/** A worktree with a space in its path and no node_modules, of a project that was set up for `host`. */
export function freshWorktree(host) {
  const main = project(FILES).link("node_modules/proofmark", checkoutRoot);
  const { code, stderr } = main.cli(["init", "--agent", host]);
  if (code !== 0) throw new Error(stderr);
  main.git("add", "--all");
  main.git("commit", "--quiet", "--no-verify", "--message", "Set up");
  const worktree = new Project(path.join(tempDir(), "second worktree"));
  main.git("worktree", "add", "--quiet", "-b", "second", worktree.root);
  return worktree;
}

export const codexScript = (code) => ({ tool: "exec", input: code });

export const CLIENTS = {
  claude: {
    command: (prompt) => [
      ...["claude", "-p", prompt, "--output-format", "stream-json", "--verbose"],
      ...["--allowedTools", "Bash", "mcp__proofmark"],
    ],
    shell: (command) => ({ tool: "Bash", input: { command } }),
    mcp: (name) => ({ tool: `mcp__proofmark__${name}` }),
  },
  codex: {
    command: (prompt) => ["codex", "exec", "--trust", "--dangerously-bypass-hook-trust", prompt],
    shell: (cmd) =>
      codexScript(`text(await tools.exec_command(${JSON.stringify({ cmd, yield_time_ms: 30_000 })}))`),
    mcp: (name) =>
      codexScript(`// @exec: {"yield_time_ms": 60000}\ntext(await tools.mcp__proofmark__${name}({}))`),
  },
  gemini: {
    command: (prompt) => ["gemini", "--yolo", "-m", "gemini-3.8-flash", "-p", prompt],
    shell: (command) => ({ tool: "run_shell_command", input: { command } }),
    mcp: (name) => ({ tool: `mcp_proofmark_${name}` }),
  },
  copilot: {
    command: (prompt) => ["copilot", "-p", prompt],
    shell: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
    mcp: (name) => ({ tool: `proofmark-${name}` }),
    env: {
      COPILOT_ALLOW_ALL: "true",
      COPILOT_OFFLINE: "true",
      COPILOT_MODEL: "claude-sonnet-4.5",
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_BASE_URL: MOCK_URL,
      COPILOT_PROVIDER_API_KEY: "made-up-copilot-key",
    },
  },
  opencode: {
    // "opencode run" by itself exits before its turn is checked. A server stays, as it does behind the terminal UI.
    command: (prompt) => ["node", path.join(checkoutRoot, "test/clients/hosts/opencode-session.js"), prompt],
    shell: (command) => ({ tool: "bash", input: { command } }),
    mcp: (name) => ({ tool: `proofmark_${name}` }),
    env: { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_AUTOUPDATE: "1", npm_config_offline: "true" },
    home: {
      ".config/opencode/opencode.json": JSON.stringify({
        model: "anthropic/claude-sonnet-4-5",
        provider: { anthropic: { options: { baseURL: `${MOCK_URL}/v1` } } },
      }),
    },
  },
};

/** Runs one session. The result gains `after(n)`: what was new to the model once it had taken step `n`. */
export async function session(name, cwd, steps, command = CLIENTS[name].command("Raise the limit")) {
  const { env, home } = CLIENTS[name];
  const script = [...steps, { text: "Done." }];
  const result = await runWithMock(command, { cwd, script, home, env: { ...env, TEAM_KEY } });
  const history = (turn) => {
    const request = result.requests.findLast((one) => one.turn === turn);
    if (!request)
      throw new Error(`The model had no turn ${turn}.\n${(result.stdout + result.stderr).slice(-1500)}`);
    const { messages, input, contents } = JSON.parse(request.text);
    return messages ?? input ?? contents;
  };
  return { ...result, after: (step) => JSON.stringify(history(step + 1).slice(history(step).length)) };
}
