import { createHash } from "node:crypto";
import { BOOKKEEPING } from "../../core/bookkeeping.ts";
import type { TreeId } from "../../core/change.ts";
import { openCache, remembered } from "../store.ts";
import { splitNul } from "./command.ts";
import type { Repository } from "./repository.ts";
import { snapshotWorkingTree, writeEditedTree } from "./snapshot.ts";

const PATHSPECS = BOOKKEEPING.map((glob) => `:(glob)${glob}`);
const SHA1_DIGITS = 40;
const KNOWN = new WeakMap<Repository, Map<TreeId, Promise<TreeId>>>();

/** A tree without Proofmark's bookkeeping: what results and receipts are keyed on. */
export function codeTree(repository: Repository, tree: TreeId): Promise<TreeId> {
  const known = KNOWN.get(repository) ?? new Map<TreeId, Promise<TreeId>>();
  const code = known.get(tree) ?? ensureCodeTree(repository, tree);
  KNOWN.set(repository, known.set(tree, code));
  return code;
}

export async function snapshotWorkingCode(repository: Repository): Promise<TreeId> {
  return codeTree(repository, await snapshotWorkingTree(repository));
}

/** The id alone, which costs no git call the second time. Git may since have pruned the tree itself. */
export function codeId(repository: Repository, tree: TreeId): Promise<TreeId> {
  return remembered(openCache(repository), ["code tree", tree, BOOKKEEPING], () =>
    withoutBookkeeping(repository, tree),
  );
}

async function ensureCodeTree(repository: Repository, tree: TreeId): Promise<TreeId> {
  const id = await codeId(repository, tree);
  const exists = id === tree || (await repository.tryGit(["cat-file", "-e", id])).code === 0;
  return exists ? id : withoutBookkeeping(repository, tree);
}

async function withoutBookkeeping(repository: Repository, tree: TreeId): Promise<TreeId> {
  // Unlike ls-tree, diff-tree takes globs.
  const listing = ["diff-tree", "-r", "-z", "--name-only", emptyTreeLike(tree), tree, "--", ...PATHSPECS];
  const removed = splitNul(await repository.git(listing));
  return removed.length > 0 ? writeEditedTree(repository, tree, { removed }) : tree;
}

function emptyTreeLike(tree: TreeId): TreeId {
  return createHash(tree.length === SHA1_DIGITS ? "sha1" : "sha256")
    .update("tree 0\0")
    .digest("hex");
}
