import fs from "node:fs/promises";
import path from "node:path";
import { quote } from "../../../../../core/shell.ts";
import { shippedPath } from "../../../../../platform/package.ts";
import type { Environment } from "../../../../../platform/process/environment.ts";
import type { RunResult } from "../../../../../platform/process/run.ts";
import type { ShellWord } from "../../../../../projects/shell-words.ts";
import {
  FILE_LIST_VARIABLE,
  MAILBOX_VARIABLE,
  ROOT_VARIABLE,
} from "../../../../../testing/harness/warm/protocol.ts";
import type { MutantBatch } from "../../../strategy.ts";
import { asPlainNode, runnerCommand } from "./command.ts";
import { FallbackError, type WorkerLauncher } from "./worker.ts";

const WORKER = "dist/harness/node-worker.cjs";

export function launcherFor(job: MutantBatch, runner: string): WorkerLauncher {
  const plain = (args: readonly ShellWord[]): string[] => asPlainNode(args, shippedPath(WORKER));
  const command = runnerCommand(job.suite, runner === "node:test" ? plain : undefined);
  const { root, scratch } = job.workspace;
  return {
    scratch,
    deadline: job.deadline,
    launch: (mailbox) => runPreloaded(job, command, { [MAILBOX_VARIABLE]: mailbox, [ROOT_VARIABLE]: root }),
  };
}

/** The files that `node --test` runs. Its rules for folders and patterns differ between versions, so it is asked. */
export async function listTestFiles(
  job: MutantBatch,
  targets: readonly string[],
  folder: string,
): Promise<string[]> {
  const stats = await Promise.all(targets.map((target) => fs.stat(target).catch(() => undefined)));
  if (stats.length > 0 && stats.every((stat) => stat?.isFile())) return [...targets];
  const list = path.join(folder, "files");
  await runPreloaded(job, runnerCommand(job.suite), { [FILE_LIST_VARIABLE]: list });
  const files = await readLines(list);
  if (files.length === 0) throw new FallbackError("node --test found no files");
  return files.sort();
}

export async function readLines(file: string): Promise<string[]> {
  return (await fs.readFile(file, "utf8").catch(() => "")).split("\n").filter(Boolean);
}

function runPreloaded(
  { workspace, suite, deadline }: MutantBatch,
  command: string,
  env: Environment,
): Promise<RunResult> {
  const preload = quote(`--require ${JSON.stringify(shippedPath(WORKER))} `);
  return workspace.run(`export NODE_OPTIONS=${preload}"$NODE_OPTIONS"\n{ ${command}\n} >/dev/null`, {
    cwd: suite.dir,
    timeoutMs: Math.max(1, deadline - performance.now()),
    env: { npm_config_yes: "false", ...suite.env, NODE_TEST_CONTEXT: undefined, ...env },
  });
}
