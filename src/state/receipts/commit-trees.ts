import type { TreeId } from "../../core/change.ts";
import { linesOf } from "../../core/text.ts";
import type { Repository } from "../../platform/git/repository.ts";

/** The tree of each commit that `revisions` select along first parents, newest first. None if git cannot list them. */
export async function listCommitTrees(repository: Repository, ...revisions: string[]): Promise<TreeId[]> {
  const listing = ["rev-list", "--first-parent", "--no-commit-header", "--format=%T"];
  return linesOf((await repository.tryGit([...listing, ...revisions, "--"])).stdout.toString());
}
