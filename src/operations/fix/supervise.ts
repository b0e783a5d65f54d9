import path from "node:path";
import type { BuilderSettings } from "../../config/config.ts";
import { branchFile } from "../../platform/git/branch.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { type BuilderTask, runBuilder } from "./builder.ts";
import { readRules, restoreFiles } from "./rules.ts";

interface BuilderRunResult {
  /** How the builder crashed, hung or failed to start. */
  breakdown: string | undefined;
  /** The files of rules that it changed, and that were put back. Its versions are kept beside the log. */
  restored: string[];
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
  const breakdown = await runBuilder(builder, task, { cwd: root, log, signal }).finally(() => {
    restored = restoreFiles(rules, path.dirname(log));
  });
  return { breakdown, restored: restored.map((file) => path.relative(root, file)) };
}
