import fs from "node:fs/promises";
import path from "node:path";
import type { CliModelSettings } from "../../config/config.ts";
import type { Task } from "../../core/task.ts";
import { clip, squeeze } from "../../core/text.ts";
import { type Environment, scrubbedEnvironment } from "../../platform/process/environment.ts";
import { type RunResult, run } from "../../platform/process/run.ts";
import {
  type Model,
  ModelError,
  type ModelFailureKind,
  type ModelReply,
  type OpenModelOptions,
  timeoutMs,
} from "../model.ts";
import { describeEndWithoutKeys, keysInEnvironment, redact } from "../redact.ts";
import { promptWithSchema } from "../task-prompt.ts";
import type { AgentCli, AgentCliOutput } from "./agent-cli.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { gemini } from "./gemini.ts";

const AGENT_CLIS: Record<CliModelSettings["provider"], AgentCli> = { claude, codex, gemini };

const LONGEST_QUOTE = 300;

const DIAGNOSES: readonly [RegExp, ModelFailureKind, string][] = [
  [
    /usage limit|hit your limit|quota|credit balance/i,
    "quota",
    "Wait for the limit to renew, or add credit.",
  ],
  [
    /\blog(ged)? ?in\b|\bauth|unauthorized|api key/i,
    "auth",
    "Log in to it, or set this model's `billing: api`.",
  ],
  [/(unknown|unexpected) (option|argument)/i, "unavailable", "Update it to its latest version."],
];

/** An agent CLI, run headless in `cwd`. The caller has cleared that folder of agents' settings. */
export async function openCli(
  settings: CliModelSettings,
  { cwd, isolated }: OpenModelOptions,
): Promise<Model> {
  const { provider, model } = settings;
  const client = AGENT_CLIS[provider];
  const access = isolated ? "none" : "read";
  const label = model ? `${provider}/${model}` : provider;
  for (const [file, text] of Object.entries(client.files?.(access) ?? {})) {
    await fs.mkdir(path.dirname(path.join(cwd, file)), { recursive: true });
    await fs.writeFile(path.join(cwd, file), text);
  }
  const command = [provider, ...client.args(access), ...(model ? [`--model=${model}`] : [])];
  const env = agentCliEnvironment(settings);
  return {
    label,
    async answer(task, signal) {
      const { args, input } = requestFor(client, task);
      const options = { cwd, env, input, signal, timeoutMs: timeoutMs(settings) };
      return replyIn(await run([...command, ...args], options), client, label);
    },
  };
}

function requestFor({ schemaFlag }: AgentCli, task: Task): { args: string[]; input: string } {
  if (!schemaFlag) return { args: [], input: promptWithSchema(task) };
  // A client's validator may not know the draft that `$schema` names.
  return { args: [schemaFlag, JSON.stringify({ ...task.schema, $schema: undefined })], input: task.prompt };
}

export function agentCliEnvironment({ provider, billing }: CliModelSettings): Environment {
  const client = AGENT_CLIS[provider];
  const kept = [...client.loginVariables, ...(billing === "api" ? client.billingVariables : [])];
  // A relative entry would find a program among the change's own files.
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return {
    ...scrubbedEnvironment(client.billingVariables),
    ...Object.fromEntries(kept.map((name) => [name, process.env[name]])),
    ...client.env,
    PATH: folders.join(path.delimiter) || path.dirname(process.execPath),
    PROOFMARK_NESTED: "1",
  };
}

function replyIn(result: RunResult, client: AgentCli, label: string): ModelReply {
  const outcome = parseOutput(result.stdout, client);
  const failure = (kind: ModelFailureKind, cause: string, remedy: string): ModelError =>
    new ModelError(kind, `${label} ${cause.replace(/\.$/, "")}. ${remedy}`, outcome?.tokens);
  if (result.end === "not-started") throw failure("not-found", "could not start", "Install it, on PATH.");
  if (result.end === "timed-out") throw failure("timeout", "timed out", "Raise this model's `timeout`.");
  if (result.code !== 0 || outcome?.error !== undefined) {
    const cause = causeOf(result, outcome);
    const [, kind = "crashed", remedy = "Check that it works when run by hand."] =
      DIAGNOSES.find(([words]) => words.test(cause)) ?? [];
    throw failure(kind, cause, remedy);
  }
  if (!outcome) throw failure("bad-response", "printed something other than its JSON result", "Update it.");
  if (!outcome.text.trim()) throw failure("empty", "gave an empty reply", "Run again.");
  return { text: outcome.text, tokens: outcome.tokens };
}

function parseOutput(stdout: string, client: AgentCli): AgentCliOutput | undefined {
  try {
    return client.read(stdout);
  } catch {
    return undefined;
  }
}

function causeOf(result: RunResult, outcome: AgentCliOutput | undefined): string {
  if (!outcome?.error) return describeEndWithoutKeys(result);
  return `failed (${clip(squeeze(redact(outcome.error, keysInEnvironment())), LONGEST_QUOTE)})`;
}
