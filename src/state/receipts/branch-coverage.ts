import type { TreeId } from "../../core/change.ts";
import { explanationOf, UsageError } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import { readBranchName } from "../../platform/git/branch.ts";
import { findDefaultBranch, findForkPoint, listCommitTrees } from "../../platform/git/history.ts";
import type { Repository } from "../../platform/git/repository.ts";
import type { Coverage, ReceiptQuery } from "./coverage.ts";

/** The commits that the current branch has and the default one, `trunk`, lacks. */
export type BranchCoverage = Coverage & { trunk: string; commits: number };

/** Up to the commit whose tree is `upTo`, or to HEAD. Undefined with no such commits, or no default branch to tell by. */
export async function checkBranchCoverage(
  repository: Repository,
  upTo?: TreeId,
): Promise<BranchCoverage | undefined> {
  const trunk = await findDefaultBranch(repository).catch((error) =>
    error instanceof UsageError ? undefined : Promise.reject(error),
  );
  if (trunk === undefined || trunk === readBranchName(repository)) return undefined;
  const trees = await listCommitTrees(repository, `${trunk}..HEAD`);
  const tree = upTo ?? trees[0];
  if (!tree || !trees.includes(tree)) return undefined;

  const fork = await findForkPoint(repository);
  if (!fork) return undefined;
  const coverage = await tryCheckCoverage(repository, { base: fork.tree, tree, history: fork.id });
  return { ...coverage, trunk: fork.trunk, commits: trees.length - trees.indexOf(tree) };
}

/** A receipt or a configuration that cannot be read covers nothing, but must not stop a run on a later edit. */
async function tryCheckCoverage(repository: Repository, query: ReceiptQuery): Promise<Coverage> {
  const { checkCoverage } = await import("./coverage.ts");
  try {
    return await checkCoverage(repository, query);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { covered: false, reason: explanationOf(error) };
  }
}

/** A pass on the latest edit must not read as a pass on the whole branch. */
export async function notesOnEarlierCommits(repository: Repository, base: TreeId): Promise<string[]> {
  const earlier = await checkBranchCoverage(repository, base);
  if (!earlier || earlier.covered) return [];
  const commits = `${count(earlier.commits, "earlier commit")} since ${earlier.trunk}`;
  return [
    `This branch has ${commits}, not judged here and not covered by receipts. To judge the branch, use "--committed".`,
  ];
}
