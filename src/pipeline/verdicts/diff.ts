import { loadConfig } from "../../config/load.ts";
import { type DiffFile, diffOf } from "../../core/diff.ts";
import { UsageError } from "../../core/errors.ts";
import { maskChange } from "../../core/secrets/mask.ts";
import type { ChangeSummary, Verdict } from "../../core/verdict.ts";
import { Repository } from "../../platform/git/repository.ts";
import { emptyTree } from "../../platform/git/snapshot.ts";
import { Tree } from "../../platform/git/tree.ts";
import { openCache } from "../../platform/store.ts";
import { readChange } from "../read-change.ts";

const OBJECT_ID = /^[0-9a-f]{40,64}$/;

/**
 * What differs between a verdict's two trees, with secrets masked and ignored files left out. Undefined where
 * that cannot be read: outside the repository, or once a tree that was never committed has been pruned.
 */
export async function readDiff(cwd: string, { change }: Verdict): Promise<DiffFile[] | undefined> {
  try {
    const repository = await Repository.open(cwd);
    const held = await Promise.all([change.base, change.tree].map((id) => holds(repository, id)));
    return held.every(Boolean) ? await diffIn(repository, change) : undefined;
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

async function holds(repository: Repository, tree: string): Promise<boolean> {
  // A verdict may come from a file, whose ids must not reach git as options or as names of branches.
  if (!OBJECT_ID.test(tree)) return false;
  // A snapshot may outlast a staged file that git has pruned, so every object is looked for.
  const listing = ["rev-list", "--objects", "--quiet", "--missing=allow-promisor", `${tree}^{tree}`];
  return (await repository.tryGit(listing)).code === 0;
}

async function diffIn(repository: Repository, sides: ChangeSummary): Promise<DiffFile[]> {
  const head = new Tree(repository, sides.tree);
  const isAudit = sides.base === (await emptyTree(repository));
  const rules = isAudit ? head : new Tree(repository, sides.base);
  const { config } = await loadConfig(rules, head, openCache(repository));
  const scope = { cwd: repository.root, paths: [], ignore: config.ignore };
  const { change } = await readChange(repository, { ...sides, intent: "", otherParents: [] }, scope);
  return maskChange(change).files.map(diffOf);
}
