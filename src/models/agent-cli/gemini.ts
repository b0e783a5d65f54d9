import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { stringify } from "smol-toml";
import * as z from "zod";
import type { Effort } from "../../config/config.ts";
import { wordSet } from "../../core/patterns.ts";
import type { Environment } from "../../platform/process/environment.ts";
import { THINKING_TOKENS, takesThinkingBudget } from "../effort.ts";
import { promptWithSchema } from "../task-prompt.ts";
import { type AgentCli, TOOL_SERVER } from "./agent-cli.ts";
import type { Scratch } from "./scratch.ts";
import { pick, readUserSettings, type Settings, tableOf } from "./user-settings.ts";

/** The user's settings that say where their code goes, and on whose account. */
const CHOICES = wordSet("security model modelConfigs billing privacy advanced");
const LOGIN_FILES = [
  "oauth_creds.json",
  "google_accounts.json",
  "gemini-credentials.json",
  "installation_id",
];

const CONFINEMENT = {
  tools: { core: [] },
  hooksConfig: { enabled: false },
  skills: { enabled: false },
  experimental: { enableAgents: false },
  // With no markers, it looks for no GEMINI.md in the folders above.
  context: { includeDirectoryTree: false, memoryBoundaryMarkers: [] },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

/** A headless run stops in an untrusted folder. */
const TRUSTED = { GEMINI_CLI_TRUST_WORKSPACE: "true" };

const tally = z.number().default(0);
const usage = z.object({ tokens: z.object({ prompt: tally, candidates: tally, thoughts: tally }) });

const RESULT = z.object({
  response: z.string().nullish(),
  error: z.object({ message: z.string() }).nullish(),
  stats: z.object({ models: z.record(z.string(), usage) }).optional(),
});

/** On one line, or indented over several. */
const JSON_OBJECT = /^\{(".*|\n(\s.*\n)*)\}$/gm;

/**
 * It expands any `@word` in a prompt, and has no escape that leaves the text as it was. A session's history
 * is left alone.
 */
function promptArgs(prompt: string, scratch: Scratch): string[] {
  const session = { sessionId: "task", projectHash: "task" };
  const message = {
    id: "task",
    type: "user",
    timestamp: new Date().toISOString(),
    content: [{ text: prompt }],
  };
  const file = scratch.write("task.jsonl", `${JSON.stringify(session)}\n${JSON.stringify(message)}\n`);
  return ["--session-file", file, "-p", "Do the task above."];
}

function policyArgs(rule: Settings[], scratch: Scratch): string[] {
  return ["--policy", scratch.write("policy.toml", stringify({ rule })), "--extensions", "none"];
}

/** The client may choose the model, so the effort is also laid over the presets that its models extend. */
function withEffort(modelConfigs: Settings, effort: Effort, model = ""): Settings {
  const [budget, level] = [
    { thinkingBudget: THINKING_TOKENS[effort] },
    { thinkingLevel: effort.toUpperCase() },
  ];
  const byModel = {
    "chat-base-2.5": budget,
    "chat-base-3": level,
    ...(model.startsWith("gemini-") && { [model]: takesThinkingBudget(model) ? budget : level }),
  };
  const overrides = Object.entries(byModel).map(([name, thinkingConfig]) => ({
    match: { model: name },
    modelConfig: { generateContentConfig: { thinkingConfig } },
  }));
  return { ...modelConfigs, customOverrides: [modelConfigs.customOverrides ?? [], overrides].flat() };
}

function readHome(env: Environment): { home: string; user: Settings } {
  const home = path.resolve(env.GEMINI_CLI_HOME || os.homedir());
  return { home, user: readUserSettings(path.join(home, ".gemini/settings.json")) };
}

export const gemini: AgentCli = {
  // It gets a home of its own, since no setting keeps out the GEMINI.md in the user's.
  async review({ task, model, effort, scratch, toolsUrl, env }) {
    const { home, user } = readHome(env);
    const mcpServers = toolsUrl ? { [TOOL_SERVER]: { httpUrl: toolsUrl } } : {};
    const settings = {
      ...pick(user, (key) => CHOICES.has(key)),
      ...(effort && { modelConfigs: withEffort(tableOf(user.modelConfigs), effort, model) }),
      ...CONFINEMENT,
      mcpServers,
    };
    scratch.write(".gemini/settings.json", JSON.stringify(settings));
    for (const name of LOGIN_FILES) scratch.link(`.gemini/${name}`, path.join(home, ".gemini", name));
    // It takes the first .env on the way up from its folder, which must not be a stranger's in /tmp.
    const dotenv = [".gemini/.env", ".env"].map((name) => path.join(home, name)).find(fs.existsSync);
    scratch.link(".gemini/.env", dotenv ?? os.devNull);

    // Plan mode is not read-only: a headless run leaves it unasked. Hence a policy.
    const rules = [
      { toolName: "*", decision: "deny", priority: 998 },
      { toolName: "*", mcpName: TOOL_SERVER, decision: "allow", priority: 999 },
    ];
    const args = [
      ...["--approval-mode", "default", "--output-format", "json"],
      ...["--allowed-mcp-server-names", TOOL_SERVER],
      ...policyArgs(rules, scratch),
      ...promptArgs(promptWithSchema(task), scratch),
    ];
    const unsteered = { GEMINI_SYSTEM_MD: "false", GEMINI_CLI_IDE_WORKSPACE_PATH: undefined };
    // It would start itself a second time, only to have more memory.
    const ownHome = { GEMINI_CLI_HOME: scratch.root, GEMINI_CLI_NO_RELAUNCH: "true" };
    // A container could reach neither this home nor the tools, and there is nothing left to confine.
    return {
      args,
      env: { ...TRUSTED, ...unsteered, ...ownHome, GEMINI_SANDBOX: "false" },
    };
  },

  async build({ prompt, scratch, commands, env }) {
    // One --policy takes the place of all the user's own, so those are named too. They outrank ours.
    const { home, user } = readHome(env);
    const ownPolicies = [path.join(home, ".gemini/policies"), user.policyPaths ?? []].flat();
    const rules = [
      { toolName: "run_shell_command", commandPrefix: commands, decision: "allow", priority: 0 },
      { toolName: ["enter_plan_mode", "exit_plan_mode"], decision: "deny", priority: 999 },
    ];
    const args = [
      ...["--approval-mode", "auto_edit"],
      ...ownPolicies.map((policy) => `--policy=${policy}`),
      ...policyArgs(rules, scratch),
      ...promptArgs(prompt, scratch),
    ];
    return { args, env: TRUSTED };
  },

  loginVariables: [],
  billingVariables: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
  login: "gemini",

  read({ stdout, stderr }) {
    // After a failure the result is on stderr, below its log.
    const json = [stdout, stderr].flatMap((text) => text.match(JSON_OBJECT)?.at(-1) ?? []);
    const { response, error, stats } = RESULT.parse(JSON.parse(json[0] ?? ""));
    const tokens = { input: 0, output: 0 };
    for (const { tokens: used } of Object.values(stats?.models ?? {})) {
      tokens.input += used.prompt;
      tokens.output += used.candidates + used.thoughts;
    }
    return { text: response ?? "", tokens, error: error?.message };
  },
};
