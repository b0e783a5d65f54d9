import path from "node:path";
import type { BuilderSettings } from "../../config/config.ts";
import { maskSecrets } from "../../core/secrets/mask.ts";
import { agentCliEnvironment } from "../../models/agent-cli/cli-model.ts";
import { keysInEnvironment, redact } from "../../models/redact.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import { branchFile } from "../../platform/git/branch.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { environmentWithoutRepository } from "../../platform/process/environment.ts";
import { describeEnd, type RunOptions, type RunResult, run } from "../../platform/process/run.ts";
import { readRules, restoreFiles } from "./rules.ts";

interface BuilderRunResult {
  /** How the builder crashed, hung or failed to start. */
  failure: string | undefined;
  /** The files of rules that it changed, and that were put back. Its versions are kept beside the log. */
  restored: string[];
}

export interface BuilderTask {
  kind: "build" | "fix";
  prompt: string;
}

export interface BuilderRunOptions {
  /** The folder to edit. */
  cwd: string;
  /** The file for what the builder prints. */
  log: string;
  signal?: AbortSignal;
}

const DEFAULT_TIMEOUT_SECONDS = 900;

/** Headless, and allowed to edit. None of these switches off the client's own permissions. */
const EDITING_ARGS = {
  claude: ["-p", "--safe-mode", "--permission-mode", "acceptEdits", "--no-session-persistence"],
  codex: ["exec", "--sandbox", "workspace-write", "--ephemeral", "-c", "features.hooks=false", "-"],
  gemini: ["--approval-mode", "auto_edit", "--extensions", "none", "-p", "Do the task above."],
};

/** Has the builder work on a task. Resolves to how it broke down, if it did. What it prints decides nothing. */
export async function runBuilder(
  builder: BuilderSettings,
  task: BuilderTask,
  { cwd, log, signal }: BuilderRunOptions,
): Promise<string | undefined> {
  const timeoutMs = (builder.timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000;
  const result = await start(builder, task, { cwd, signal, timeoutMs });
  const hide = (text: string): string => maskSecrets(redact(text, keysInEnvironment()));
  const [stdout, stderr] = [hide(result.stdout), hide(result.stderr)];
  await writeAtomically(log, stdout + stderr);
  return result.code === 0 ? undefined : describeEnd({ ...result, stdout, stderr });
}

function start(builder: BuilderSettings, task: BuilderTask, options: RunOptions): Promise<RunResult> {
  if (builder.provider === "command") {
    // PROOFMARK_NESTED keeps it from rejecting a finding, lifting a halt or starting another loop.
    const env = { ...environmentWithoutRepository(), PROOFMARK_NESTED: "1" };
    return run(builder.command, { ...options, env, input: `${JSON.stringify(task)}\n` });
  }
  const { provider, model } = builder;
  const command = [provider, ...EDITING_ARGS[provider], ...(model ? [`--model=${model}`] : [])];
  return run(command, { ...options, env: agentCliEnvironment(builder), input: task.prompt });
}

/** Where one run of a builder leaves its output. No two runs share a folder. */
export function newLogPath(repository: Repository, kind: "builds" | "fixes"): string {
  return branchFile(repository, `${kind}/${new Date().toISOString().replaceAll(":", "-")}/builder.log`);
}

/** Runs the builder at the root, and puts the rules back afterwards, even if the run is interrupted. */
export async function superviseBuilder(
  { root }: Repository,
  builder: BuilderSettings,
  task: BuilderTask,
  { log, signal }: { log: string; signal?: AbortSignal },
): Promise<BuilderRunResult> {
  const rules = readRules(root);
  let restored: string[] = [];
  const failure = await runBuilder(builder, task, { cwd: root, log, signal }).finally(() => {
    restored = restoreFiles(rules, path.dirname(log));
  });
  return { failure, restored: restored.map((file) => path.relative(root, file)) };
}
