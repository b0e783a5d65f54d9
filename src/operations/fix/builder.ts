import path from "node:path";
import type { BuilderSettings, CliModelSettings, CommandModelSettings } from "../../config/config.ts";
import { paragraphs } from "../../core/markdown.ts";
import { maskSecrets } from "../../core/secrets/mask.ts";
import { quote } from "../../core/shell.ts";
import { AGENT_CLIS, agentCliEnvironment, launch } from "../../models/agent-cli/launch.ts";
import { Scratch } from "../../models/agent-cli/scratch.ts";
import { ModelError } from "../../models/model.ts";
import { keysInEnvironment, redact } from "../../models/redact.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import { branchFile } from "../../platform/git/branch.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { shippedPath } from "../../platform/package.ts";
import { environmentWithoutRepository } from "../../platform/process/environment.ts";
import { describeEnd, type RunOptions, type RunResult, run } from "../../platform/process/run.ts";
import { type BuilderCheck, describeChecks } from "./checks.ts";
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
  /** What a coding client may run. */
  checks: readonly BuilderCheck[];
  signal?: AbortSignal;
}

const DEFAULT_TIMEOUT_SECONDS = 900;

/**
 * Has the builder work on a task. Resolves to how it broke down, if it did. What it prints decides nothing.
 */
export async function runBuilder(
  builder: BuilderSettings,
  task: BuilderTask,
  { cwd, log, checks, signal }: BuilderRunOptions,
): Promise<string | undefined> {
  const options = { cwd, signal, timeoutMs: (builder.timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000 };
  const result = await (builder.provider === "command"
    ? runCommand(builder, task, options)
    : runClient(builder, task, checks, options).catch(asFailureToStart));
  const hide = (text: string): string => maskSecrets(redact(text, keysInEnvironment()));
  const [stdout, stderr] = [hide(result.stdout), hide(result.stderr)];
  await writeAtomically(log, stdout + stderr);
  return result.code === 0 ? undefined : describeEnd({ ...result, stdout, stderr });
}

function asFailureToStart(error: unknown): RunResult {
  if (!(error instanceof ModelError)) throw error;
  return { end: "not-started", code: null, stdout: "", stderr: error.message, ms: 0 };
}

function runCommand(
  { command }: CommandModelSettings,
  task: BuilderTask,
  options: RunOptions,
): Promise<RunResult> {
  // PROOFMARK_NESTED keeps it from rejecting a finding, lifting a halt or starting another loop.
  const env = { ...environmentWithoutRepository(), PROOFMARK_NESTED: "1" };
  return run(command, { ...options, env, input: `${JSON.stringify(task)}\n` });
}

async function runClient(
  settings: CliModelSettings,
  task: BuilderTask,
  checks: readonly BuilderCheck[],
  options: RunOptions,
): Promise<RunResult> {
  using scratch = new Scratch();
  const env = agentCliEnvironment(settings);
  // The user may have started Proofmark through npx or as a library, with no such command on the PATH.
  const self = [process.execPath, shippedPath("dist/proofmark.js")].map(quote).join(" ");
  const launcher = scratch.write("bin/proofmark", `#!/bin/sh\nexec ${self} "$@"\n`, 0o700);
  env.PATH = [path.dirname(launcher), env.PATH].join(path.delimiter);
  const prompt = `${paragraphs(task.prompt.trimEnd(), describeChecks(checks))}\n`;
  const commands = [...new Set(checks.map(({ command }) => command))];
  const invocation = await AGENT_CLIS[settings.provider].build({ prompt, scratch, commands, env });
  return await launch(settings, invocation, { ...options, env });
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
  options: Omit<BuilderRunOptions, "cwd">,
): Promise<BuilderRunResult> {
  const rules = readRules(root);
  let restored: string[] = [];
  const failure = await runBuilder(builder, task, { ...options, cwd: root }).finally(() => {
    restored = restoreFiles(rules, path.dirname(options.log));
  });
  return { failure, restored: restored.map((file) => path.relative(root, file)) };
}
