import os from "node:os";
import path from "node:path";
import * as z from "zod";
import { wordSet } from "../../core/patterns.ts";
import { type AgentCli, TOOL_SERVER } from "./agent-cli.ts";
import { pick, readUserSettings, tableOf } from "./user-settings.ts";

const HEADLESS = ["-p", "--no-session-persistence"];

/** Given as settings too, where they outrank the user's own `env`. */
const VARIABLES = {
  // Otherwise `@~/notes.txt` in a prompt sends that file.
  CLAUDE_CODE_DISABLE_FILE_MENTIONS: "1",
};

const REVIEW_VARIABLES = {
  ...VARIABLES,
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1",
};

/** Set inside a session, where it stops another from starting. */
const OUTSIDE_A_SESSION = { CLAUDECODE: undefined };

/**
 * The user's settings that steer a model or give it more to read. The rest, their provider among them, are
 * kept.
 */
const CUSTOMISATIONS =
  wordSet(`agent advisorModel claudeMd enabledPlugins extraKnownMarketplaces hooks language
  mcpServers outputStyle permissions sandbox`);

const tally = z.number().default(0);

const RESULT = z.object({
  subtype: z.string(),
  is_error: z.boolean().optional(),
  result: z.string().default(""),
  structured_output: z.unknown().optional(),
  usage: z
    .object({
      input_tokens: tally,
      cache_creation_input_tokens: tally,
      cache_read_input_tokens: tally,
      output_tokens: tally,
    })
    .prefault({}),
});

export const claude: AgentCli = {
  // --safe-mode would do most of this, but it also drops the server that --mcp-config names.
  async review({ task, effort, scratch, toolsUrl, env }) {
    // This variable outranks both --effort and the user's settings.
    const variables = { ...REVIEW_VARIABLES, ...(effort && { CLAUDE_CODE_EFFORT_LEVEL: effort }) };
    const home = env.CLAUDE_CONFIG_DIR || path.join(os.homedir(), ".claude");
    const user = readUserSettings(path.join(home, "settings.json"));
    const settings = {
      ...pick(user, (key) => !CUSTOMISATIONS.has(key)),
      env: { ...tableOf(user.env), ...variables },
      disableAllHooks: true,
      autoMemoryEnabled: false,
      includeGitInstructions: false,
    };
    const mcpServers = toolsUrl ? { [TOOL_SERVER]: { type: "http", url: toolsUrl, alwaysLoad: true } } : {};
    const args = [
      ...HEADLESS,
      ...["--setting-sources", ""],
      ...["--settings", scratch.write("settings.json", JSON.stringify(settings))],
      ...["--strict-mcp-config", "--mcp-config", scratch.write("mcp.json", JSON.stringify({ mcpServers }))],
      ...["--tools", "", "--disable-slash-commands"],
      ...["--allowedTools", `mcp__${TOOL_SERVER}`, "--permission-mode", "dontAsk"],
      ...["--output-format", "json"],
      // Its validator may not know the draft that `$schema` names.
      ...["--json-schema", JSON.stringify({ ...task.schema, $schema: undefined })],
    ];
    return { args, input: task.prompt, env: { ...variables, ...OUTSIDE_A_SESSION } };
  },

  async build({ prompt, commands }) {
    const allow = commands.map((command) => `Bash(${command} *)`);
    const args = [
      ...HEADLESS,
      // No hooks, plugins or instruction files. Unlike --bare, it keeps the user's login.
      "--safe-mode",
      ...["--permission-mode", "acceptEdits"],
      ...["--settings", JSON.stringify({ permissions: { allow }, env: VARIABLES })],
    ];
    return { args, input: prompt, env: { ...VARIABLES, ...OUTSIDE_A_SESSION } };
  },

  loginVariables: ["CLAUDE_CODE_OAUTH_TOKEN"],
  billingVariables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
  login: "claude auth login",

  read({ stdout }) {
    // With the user's `verbose` setting on, the result is the last of a list of messages.
    const last: unknown = [JSON.parse(stdout)].flat().at(-1);
    const { subtype, is_error, result, structured_output, usage } = RESULT.parse(last);
    const cached = usage.cache_creation_input_tokens + usage.cache_read_input_tokens;
    return {
      text: structured_output ? JSON.stringify(structured_output) : result,
      tokens: { input: usage.input_tokens + cached, output: usage.output_tokens },
      error: is_error || subtype !== "success" ? result || subtype : undefined,
    };
  },
};
