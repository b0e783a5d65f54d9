// Each worktree keeps its last verdict, for "proofmark report". The file is the verdict's JSON, with its version.
import fs from "node:fs/promises";
import path from "node:path";
import type { Verdict } from "../../core/verdict.ts";
import { writeAtomicallySync } from "../../platform/atomic.ts";
import { tryRead } from "../../platform/files.ts";
import { Repository } from "../../platform/git/repository.ts";
import { findState, removeState, writablePathOf } from "../../platform/state-paths.ts";

function lastRunFile({ gitDir }: Repository): string {
  return path.join(gitDir, "proofmark", "last-run.json");
}

/** The file that holds the last verdict, if there has been one. */
export function findLastRun(repository: Repository): string | undefined {
  return findState(lastRunFile(repository));
}

/** Never throws: a full disk must not change a verdict. */
export async function saveLastRun(repository: Repository, verdict: Verdict): Promise<void> {
  const file = lastRunFile(repository);
  if (await addsNothing(verdict, file)) return;
  try {
    writeAtomicallySync(writablePathOf(file), JSON.stringify(verdict));
  } catch {
    // Or an earlier run would be reported as this one.
    tryRead(() => removeState(file));
  }
}

/** For a verdict that was made of others. Outside a repository there is nowhere to keep it. */
export async function saveLastRunIn(cwd: string, verdict: Verdict): Promise<void> {
  const repository = await Repository.open(cwd).catch(() => undefined);
  if (repository) await saveLastRun(repository, verdict);
}

/** Once a change is committed, runs find nothing to judge. The run that judged that very tree says more. */
async function addsNothing({ change }: Verdict, file: string): Promise<boolean> {
  if (change.files > 0) return false;
  try {
    return JSON.parse(await fs.readFile(findState(file) ?? file, "utf8")).change.tree === change.tree;
  } catch {
    return false;
  }
}
