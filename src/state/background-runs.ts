// The runs that went on after their commit, so that `status` can say how they ended.
import type { Repository } from "../platform/git/repository.ts";
import { openCache } from "../platform/store.ts";
import { type BriefVerdict, recallJudged } from "./judged-changes.ts";
import type { TreeRange } from "./receipts/receipt.ts";
import { listRunsInProgress } from "./runs-in-progress.ts";

/** Older commits are left to the push. */
const LATEST_COMMITS = [
  "rev-list",
  "-5",
  "--first-parent",
  "--no-commit-header",
  "--format=%H %T",
  "HEAD",
  "--",
];

export interface BackgroundRun {
  commit: string;
  /** "stopped" means that its process ended with no verdict. */
  state: "running" | "pass" | "fail" | "error" | "stopped";
  /** What blocks, or why a gate could not decide. */
  problems: string[];
}

const keyOf = (tree: string): string[] => ["background run", tree];

export function recordBackgroundRun(repository: Repository, { base, tree }: TreeRange): Promise<void> {
  return openCache(repository).set(keyOf(tree), { base, tree });
}

/** Those of the latest commits, newest first, back to the first that passed. */
export async function listBackgroundRuns(repository: Repository): Promise<BackgroundRun[]> {
  const commits = (await repository.tryGit(LATEST_COMMITS)).stdout.toString().matchAll(/^(\w+) (\w+)$/gm);
  const runs: BackgroundRun[] = [];
  for (const [, commit = "", tree = ""] of commits) {
    const range = await openCache(repository).get<TreeRange>(keyOf(tree));
    if (!range) continue;
    const isRunning = listRunsInProgress(repository).some(
      ({ subject }) => subject === `${range.base}..${tree}`,
    );
    const verdict = (await recallJudged(repository, range))?.verdict;
    if (verdict) runs.push({ commit, ...outcomeOf(verdict) });
    else runs.push({ commit, state: isRunning ? "running" : "stopped", problems: [] });
    if (runs.at(-1)?.state === "pass") break;
  }
  return runs;
}

function outcomeOf({ status, gates, findings }: BriefVerdict): Omit<BackgroundRun, "commit"> {
  if (status === "fail") return { state: status, problems: findings.map(({ issue }) => issue) };
  const faults = gates
    .filter(({ result }) => result === "ERROR")
    .map(({ gate, reason }) => `${gate}: ${reason}`);
  return { state: faults.length > 0 ? "error" : "pass", problems: faults };
}
