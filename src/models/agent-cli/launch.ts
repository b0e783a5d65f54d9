import path from "node:path";
import type { CliModelSettings } from "../../config/config.ts";
import { type Environment, scrubbedEnvironment } from "../../platform/process/environment.ts";
import { type RunOptions, type RunResult, run } from "../../platform/process/run.ts";
import type { AgentCli, Invocation } from "./agent-cli.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { gemini } from "./gemini.ts";

export const AGENT_CLIS: Record<CliModelSettings["provider"], AgentCli> = { claude, codex, gemini };

export function launch(
  { provider, model }: CliModelSettings,
  { args, input, env }: Invocation,
  options: RunOptions,
): Promise<RunResult> {
  const command = [provider, ...args, ...(model ? [`--model=${model}`] : [])];
  return run(command, { ...options, input, env: { ...options.env, ...env } });
}

export function agentCliEnvironment({ provider, billing }: CliModelSettings): Environment {
  const client = AGENT_CLIS[provider];
  const kept = [...client.loginVariables, ...(billing === "api" ? client.billingVariables : [])];
  // A relative entry would find a program among the change's own files.
  const folders = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return {
    ...scrubbedEnvironment(client.billingVariables),
    ...Object.fromEntries(kept.map((name) => [name, process.env[name]])),
    PATH: folders.join(path.delimiter) || path.dirname(process.execPath),
    PROOFMARK_NESTED: "1",
  };
}
