// Denies a commit or push that has no receipt.
// The command has not run yet, so what it will commit is only predicted. The git hooks are the exact check.
import fs from "node:fs";
import type { TreeId } from "../../../core/change.ts";
import { type Commit, findCommit, findFirstParent } from "../../../platform/git/history.ts";
import { Repository } from "../../../platform/git/repository.ts";
import { emptyTree, snapshotIndex, snapshotWorkingTree } from "../../../platform/git/snapshot.ts";
import { checkCoverage } from "../../../state/receipts/coverage.ts";
import { type GitCall, hasFlag } from "../shell/git.ts";
import { findWorktree } from "../worktree.ts";

const STAGING = ["add", "stage", "rm", "mv", "apply", "update-index", "stash", "reset", "restore"];
const THEN = "in a command of its own, fix what it reports, and try again once it earns a receipt.";

export async function checkReceipts(calls: GitCall[]): Promise<string | undefined> {
  for (const [at, call] of calls.entries()) {
    const check = checkFor(call);
    if (!check || !fs.existsSync(call.cwd) || !findWorktree(call.cwd)) continue;
    const earlier = calls.slice(0, at).map(({ subcommand }) => subcommand);
    const denial = await check(await Repository.open(call.cwd), call, earlier);
    if (denial) return denial;
  }
  return undefined;
}

function checkFor(call: GitCall): typeof checkCommit | undefined {
  if (hasFlag(call, "--dry-run", "--help", "-h")) return undefined;
  if (call.subcommand === "commit") return checkCommit;
  return call.subcommand === "push" && !hasFlag(call, "-n", "-d", "--delete") ? checkPush : undefined;
}

async function checkCommit(
  repository: Repository,
  call: GitCall,
  earlier: string[],
): Promise<string | undefined> {
  const base = (await findCommit(repository, "HEAD"))?.tree ?? (await emptyTree(repository));
  const stages = earlier.some((subcommand) => STAGING.includes(subcommand));
  const takesFiles = stages || hasFlag(call, "-a", "--all") || call.operands.length > 0;
  const tree = await (takesFiles ? snapshotWorkingTree(repository) : snapshotIndex(repository));
  // With nothing to stage yet, whatever the command commits is made by the command itself.
  if (stages && tree === base) {
    return `There is no change yet for a receipt to cover. Make the change, then run "proofmark" ${THEN}`;
  }
  const coverage = await checkCoverage(repository, { base, tree });
  if (coverage.covered) return undefined;
  // The guess at what it takes may be wrong, so a receipt for the other tree is accepted too.
  if (!takesFiles && (await hasReceipt(repository, base, await snapshotWorkingTree(repository))))
    return undefined;
  if (takesFiles && !stages && (await isAllStagedWithReceipt(repository, base))) return undefined;
  const run = takesFiles ? "proofmark" : "proofmark --staged";
  return `This commit has no receipt. ${coverage.reason} Run "${run}" ${THEN}`;
}

/** With nothing unstaged, `commit -a` takes the index, and leaves untracked files out. */
async function isAllStagedWithReceipt(repository: Repository, base: TreeId): Promise<boolean> {
  if ((await repository.tryGit(["diff", "--quiet", "--no-ext-diff"])).code !== 0) return false;
  return (await checkCoverage(repository, { base, tree: await snapshotIndex(repository) })).covered;
}

/** Whether a receipt covers the step. A tree that is merely unchanged has none. */
async function hasReceipt(
  repository: Repository,
  base: TreeId,
  tree: TreeId,
  history?: string,
): Promise<boolean> {
  const coverage = await checkCoverage(repository, { base, tree, history });
  return coverage.covered && coverage.chain.length > 0;
}

async function checkPush(
  repository: Repository,
  call: GitCall,
  earlier: string[],
): Promise<string | undefined> {
  const refspecs = call.operands.slice(1).map((refspec) => refspec.replace(/^\+|:.*/g, ""));
  // A refspec with no source deletes a branch.
  for (const source of refspecs.length > 0 ? refspecs.filter(Boolean) : ["HEAD"]) {
    const tip = (await findCommit(repository, source)) ?? (await findCommit(repository, "HEAD"));
    const denial = tip && (await checkPushedTip(repository, tip, earlier.includes("commit")));
    if (denial) return denial;
  }
  return undefined;
}

async function checkPushedTip(
  repository: Repository,
  tip: Commit,
  commitsFirst: boolean,
): Promise<string | undefined> {
  const listed = await repository.gitText(["rev-list", "--boundary", tip.id, "--not", "--remotes", "--"]);
  if (listed === "") return undefined;
  const pushed = [...listed.matchAll(/^-(\w+)$/gm)].map(([, id = ""]) => findCommit(repository, id));
  // Where no remote is known to have any of its history, only the latest step can be asked about.
  const bases = await Promise.all(pushed.length > 0 ? pushed : [findFirstParent(repository, tip)]);
  const pending = commitsFirst || pushed.length === 0 ? await snapshotWorkingTree(repository) : undefined;
  if (pending && pushed.length === 0 && (await hasReceipt(repository, tip.tree, pending))) return undefined;

  for (const commit of bases) {
    const base = commit?.tree ?? (await emptyTree(repository));
    if ((await checkCoverage(repository, { base, tree: tip.tree, history: commit?.id })).covered)
      return undefined;
    if (pending && (await hasReceipt(repository, base, pending, commit?.id))) return undefined;
  }
  const range = bases[0] ? `--base ${bases[0].id.slice(0, 12)}` : "--full";
  const remedy = `With ${tip.id.slice(0, 7)} checked out, run "proofmark ${range}" ${THEN}`;
  return `No receipts cover the commits that this would push. ${remedy}`;
}
