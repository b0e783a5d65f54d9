import path from "node:path";
import { stringify } from "smol-toml";
import * as z from "zod";
import { wordSet } from "../../core/patterns.ts";
import { linesOf } from "../../core/text.ts";
import { ModelError } from "../model.ts";
import { promptWithSchema } from "../task-prompt.ts";
import { type AgentCli, TOOL_SERVER } from "./agent-cli.ts";
import { choicesIn, codexHome, keysFor, readCodexConfig, requireLoginInFile } from "./codex-config.ts";
import { type Settings, tableOf } from "./user-settings.ts";

const FEATURES_OFF =
  wordSet(`apps browser_use computer_use goals hooks image_generation memories multi_agent plugins
  remote_plugin shell_snapshot shell_tool tool_suggest view_image`);

const CONFINEMENT = {
  approval_policy: "never",
  web_search: "disabled",
  agents: { enabled: false },
  project_doc_max_bytes: 0,
  project_root_markers: [],
  analytics: { enabled: false },
  check_for_update_on_startup: false,
};

const CATALOG = z.looseObject({ models: z.array(z.looseObject({})) });

const EVENT = z.object({
  type: z.string(),
  message: z.string().optional(),
  error: z.object({ message: z.string() }).optional(),
  item: z.object({ type: z.string(), text: z.string().optional() }).optional(),
  usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional(),
});

/**
 * No setting removes apply_patch, which can read any file. A model has it only if its entry in the catalog
 * says so.
 */
function withoutPatchTool(catalog: string): string {
  const { models, ...rest } = parseCatalog(catalog);
  return JSON.stringify({
    ...rest,
    models: models.map((model) => ({ ...model, apply_patch_tool_type: null })),
  });
}

function parseCatalog(text: string): z.infer<typeof CATALOG> {
  try {
    return CATALOG.parse(JSON.parse(text));
  } catch {
    throw new ModelError("unavailable", "codex did not list its models, so nothing was sent. Update it.");
  }
}

/** `$name` or `[$x](path)` in a prompt sends a skill's file, unless that skill is switched off. */
function skillsMentionedIn(prompt: string): Settings[] {
  const names = new Set(prompt.match(/(?<=\$)[\w:-]+/g));
  const files = new Set(prompt.match(/(?<=\]\s*\(\s*(skill:\/\/)?)\/[^)\n]*SKILL\.md/gi));
  return [
    ...[...names].map((name) => ({ name, enabled: false })),
    ...[...files].map((file) => ({ path: file, enabled: false })),
  ];
}

function inlineTable(table: unknown): string {
  const pairs = Object.entries(tableOf(table)).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
  return `{${pairs.join(",")}}`;
}

export const codex: AgentCli = {
  // It gets a home of its own, since it reads the AGENTS.md in the user's even under --ignore-user-config.
  async review({ task, effort, scratch, toolsUrl, env, query }) {
    const user = readCodexConfig(env);
    requireLoginInFile(user, env);
    // Its --output-schema is of no use here: it is strict, and so rejects optional fields.
    const input = promptWithSchema(task);
    const choices = choicesIn(user, env);
    const server = { url: toolsUrl, required: true, omit_tools_from: ["deferred"] };
    const config = {
      ...choices,
      ...(effort && { model_reasoning_effort: effort }),
      ...CONFINEMENT,
      features: {
        ...choices.features,
        ...Object.fromEntries([...FEATURES_OFF].map((name) => [name, false])),
      },
      skills: { include_instructions: false, bundled: { enabled: false }, config: skillsMentionedIn(input) },
      mcp_servers: toolsUrl ? { [TOOL_SERVER]: server } : {},
    };
    const home = path.dirname(scratch.write("home/config.toml", stringify(config)));
    for (const name of ["auth.json", ".env"]) scratch.link(`home/${name}`, path.join(codexHome(env), name));
    const ownEnv = { ...keysFor(user, env), CODEX_HOME: home };

    const catalog = await query({ args: ["debug", "models"], env: ownEnv });
    const model_catalog_json = scratch.write("models.json", withoutPatchTool(catalog));
    scratch.write("home/config.toml", stringify({ ...config, model_catalog_json }));
    const args = ["exec", "--sandbox", "read-only", "--ephemeral", "--skip-git-repo-check", "--json", "-"];
    return { args, input, env: ownEnv };
  },

  // It may run any command, since its sandbox confines them all.
  async build({ prompt, env }) {
    const user = readCodexConfig(env);
    const skills = [tableOf(user.skills).config ?? [], skillsMentionedIn(prompt)].flat();
    const args = [
      ...["exec", "--sandbox", "workspace-write", "--ephemeral"],
      ...["-c", "features.hooks=false"],
      // A login shell may set the PATH anew, and so lose `proofmark`.
      ...["-c", "allow_login_shell=false"],
      ...["-c", `skills.config=[${skills.map(inlineTable).join(",")}]`],
      "-",
    ];
    return { args, input: prompt, env: keysFor(user, env) };
  },

  loginVariables: [],
  billingVariables: ["CODEX_API_KEY", "OPENAI_API_KEY"],
  login: "codex login",

  read({ stdout }) {
    const events = linesOf(stdout)
      .filter((line) => line.startsWith("{"))
      .map((line) => EVENT.parse(JSON.parse(line)));
    const end = events.findLast(({ type }) => type === "turn.completed");
    const complaint = events.findLast(({ error, message }) => error ?? message);
    if (!end && !complaint) throw new Error("The turn has no end.");
    return {
      text: events.findLast(({ item }) => item?.type === "agent_message")?.item?.text ?? "",
      tokens: { input: end?.usage?.input_tokens ?? 0, output: end?.usage?.output_tokens ?? 0 },
      // It also reports errors from which it recovers.
      error: end ? undefined : (complaint?.error?.message ?? complaint?.message),
    };
  },
};
