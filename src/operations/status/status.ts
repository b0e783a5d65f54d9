import path from "node:path";
import type { TreeId } from "../../core/change.ts";
import { diagnoseHooks } from "../../hooks/git/install.ts";
import { countWaitingTasks } from "../../models/agent-tasks.ts";
import { readBranchName } from "../../platform/git/branch.ts";
import { findCommit } from "../../platform/git/history.ts";
import { Repository } from "../../platform/git/repository.ts";
import { emptyTree, snapshotIndex, snapshotWorkingTree } from "../../platform/git/snapshot.ts";
import { type BackgroundRun, listBackgroundRuns } from "../../state/background-runs.ts";
import { haltFile } from "../../state/halt.ts";
import { type BranchCoverage, checkBranchCoverage } from "../../state/receipts/branch-coverage.ts";
import { type Coverage, checkCoverage } from "../../state/receipts/coverage.ts";
import { type LastRunBlockers, readLastRunBlockers } from "./blockers.ts";

/** Where the work on a branch stands. A part with nothing in it is null. */
export interface Standing {
  branch: string | null;
  commits: BranchCoverage | null;
  staged: Coverage | null;
  /** All uncommitted work, where that is more than what is staged. */
  workingTree: Coverage | null;
  /** Why a person must step in. */
  halted: string | null;
  /** How many review tasks wait for the user's agent. */
  tasks: number;
  /** What stopped the last run, while the code is as it judged it. */
  obstacles: LastRunBlockers | null;
  /** The runs that went on after the latest commits, newest first. */
  background: BackgroundRun[] | null;
  /** Why git does not run the hooks, where they were installed or the project is configured, and the remedy. */
  hooks: string | null;
  next: string;
}

type StatusFacts = Omit<Standing, "next">;

/** Says what is covered, what blocks and what to do next. Runs no gate. */
export async function status({ cwd = "." }: { cwd?: string } = {}): Promise<Standing> {
  const repository = await Repository.open(path.resolve(cwd));
  const [head, index, working, commits, tasks, hooks, background] = await Promise.all([
    findCommit(repository, "HEAD"),
    snapshotIndex(repository),
    snapshotWorkingTree(repository),
    checkBranchCoverage(repository),
    countWaitingTasks(repository),
    diagnoseHooks(repository),
    listBackgroundRuns(repository),
  ]);
  const base = head?.tree ?? (await emptyTree(repository));
  const facts = {
    branch: readBranchName(repository) ?? null,
    commits: commits ?? null,
    staged: index === base ? null : await checkCoverage(repository, { base, tree: index }),
    workingTree: working === index ? null : await checkCoverage(repository, { base, tree: working }),
    halted: haltFile(repository).read().halted ?? null,
    tasks,
    obstacles: await readLastRunBlockers(repository, index === base ? [working] : [working, index]),
    background: background.length > 0 ? background : null,
    hooks: hooks ?? null,
  };
  return { ...facts, next: stepAfterBackgroundRun(facts, head?.id) ?? nextStep(facts, working) };
}

function stepAfterBackgroundRun(facts: StatusFacts, head: string | undefined): string | undefined {
  const run = facts.background?.find(({ commit }) => commit === head);
  if (!run || run.state === "pass" || facts.halted || facts.staged || facts.workingTree) return undefined;
  if (run.state === "running") return 'Go on working, or wait for the run with "proofmark --base HEAD~1".';
  return run.state === "fail"
    ? 'Fix what blocks the last commit ("proofmark --base HEAD~1" shows it in full).'
    : 'Judge the last commit with "proofmark --base HEAD~1".';
}

function nextStep(facts: StatusFacts, working: TreeId): string {
  const { commits, staged, workingTree, halted, tasks, obstacles } = facts;
  if (halted) return 'A person decides how to go on, then runs "proofmark unblock --why TEXT".';
  if (tasks > 0) return 'Answer the tasks from "proofmark task next", then run "proofmark" again.';
  if (obstacles?.tree === working || (obstacles && !workingTree?.covered)) {
    const rerun = rerunFor(facts, obstacles.tree === working);
    return obstacles.findings.length > 0
      ? `Fix what blocks ("proofmark report" shows it in full), then ${rerun}.`
      : `Deal with the cause, then ${rerun}.`;
  }
  if (staged?.covered) return "Commit what is staged.";
  if (workingTree?.covered) return 'Stage everything with "git add --all", and commit.';
  if (staged && workingTree)
    return 'Run "proofmark --staged", or "proofmark" to judge the unstaged work too.';
  if (staged || workingTree) return 'Run "proofmark".';
  if (commits) return commits.covered ? "Push, or merge." : 'Run "proofmark --committed".';
  return "There is nothing to judge.";
}

function rerunFor({ commits, staged, workingTree }: StatusFacts, judgedAll: boolean): string {
  if (!judgedAll) return 'stage the result and run "proofmark --staged"';
  return commits && !staged && !workingTree ? 'commit and run "proofmark --committed"' : 'run "proofmark"';
}
