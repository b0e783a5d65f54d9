import type { Change, Selection, TreeId } from "../../core/change.ts";
import { UsageError } from "../../core/errors.ts";
import { codeTree } from "./code-tree.ts";
import {
  type Commit,
  findCommit,
  findDefaultBranch,
  findMergeBase,
  readCommitMessages,
  readMergeHeads,
} from "./history.ts";
import type { Repository } from "./repository.ts";
import { emptyTree, snapshotIndex, snapshotPatch, snapshotWorkingTree } from "./snapshot.ts";

/** The two sides of a change, before any file has been read. */
export interface TreeComparison extends Omit<Change, "files"> {
  /** During a merge, the trees of the parents other than the base. */
  otherParents: TreeId[];
}

const EMPTY_TREE = "the empty tree";
const WORKING_TREE = "the working tree";

export async function compare(repository: Repository, selection: Selection): Promise<TreeComparison> {
  const head = await repository.readHead();
  const onHead = async (tree: TreeId, headLabel: string): Promise<TreeComparison> => ({
    base: head?.tree ?? (await emptyTree(repository)),
    baseLabel: head ? `HEAD (${short(head)})` : EMPTY_TREE,
    tree,
    headLabel,
    intent: "",
    otherParents: (await readMergeHeads(repository)).map((parent) => parent.tree),
  });

  switch (selection.kind) {
    case "uncommitted": {
      const uncommitted = await onHead(await snapshotWorkingTree(repository), WORKING_TREE);
      const { base, tree, headLabel, otherParents } = uncommitted;
      if (!head || otherParents.length > 0) return uncommitted;
      if (tree === base) return compareBranch(repository, head);
      // A waiver recorded for a finding on the branch must not turn the next run into an empty one.
      const [before, after] = await Promise.all([codeTree(repository, base), codeTree(repository, tree)]);
      return before === after ? { ...(await compareBranch(repository, head)), tree, headLabel } : uncommitted;
    }
    case "staged":
      return onHead(await snapshotIndex(repository), "the index");
    case "committed":
      return compareBranch(repository, head);
    case "base":
      return compareBranch(repository, head, selection.ref);
    case "since": {
      const { base, baseLabel } = selection;
      return {
        ...(await onHead(await snapshotWorkingTree(repository), WORKING_TREE)),
        base,
        baseLabel,
      };
    }
    case "range":
      return compareCommits(repository, selection.from === undefined ? [] : [selection.from], selection.to);
    case "commit": {
      const { id } = await commitNamed(repository, selection.commit);
      const parents = await repository.gitText(["rev-parse", `${id}^@`]);
      return compareCommits(repository, parents.split("\n").filter(Boolean), id);
    }
    case "full": {
      const [base, tree] = await Promise.all([emptyTree(repository), snapshotWorkingTree(repository)]);
      return {
        base,
        baseLabel: EMPTY_TREE,
        tree,
        headLabel: WORKING_TREE,
        intent: "",
        otherParents: [],
      };
    }
    case "patch": {
      const base = head?.tree ?? (await emptyTree(repository));
      const tree = await snapshotPatch(repository, base, Buffer.from(selection.patch));
      return { ...(await onHead(tree, "the patch")), otherParents: [] };
    }
  }
}

async function compareBranch(
  repository: Repository,
  head: Commit | undefined,
  ref?: string,
): Promise<TreeComparison> {
  if (!head) {
    throw new UsageError(
      "This branch has no commits to compare.",
      "Run Proofmark with no option to judge the files.",
    );
  }
  const against = ref ?? (await findDefaultBranch(repository));
  const [base, tip] = await Promise.all([
    findMergeBase(repository, against, head),
    findCommit(repository, against),
  ]);
  return {
    base: base.tree,
    baseLabel: `${base.id === tip?.id ? against : `merge base with ${against}`} (${short(base)})`,
    tree: head.tree,
    headLabel: `HEAD (${short(head)})`,
    intent: await readCommitMessages(repository, base, head),
    otherParents: [],
  };
}

async function compareCommits(
  repository: Repository,
  from: readonly string[],
  to: string,
): Promise<TreeComparison> {
  const head = await commitNamed(repository, to);
  const [base, ...others] = await Promise.all(from.map((revision) => commitNamed(repository, revision)));
  return {
    base: base?.tree ?? (await emptyTree(repository)),
    baseLabel: base ? short(base) : EMPTY_TREE,
    tree: head.tree,
    headLabel: short(head),
    intent: base ? await readCommitMessages(repository, base, head) : "",
    otherParents: others.map((parent) => parent.tree),
  };
}

async function commitNamed(repository: Repository, revision: string): Promise<Commit> {
  const commit = await findCommit(repository, revision);
  if (commit) return commit;
  throw new UsageError(
    `"${revision}" is not a commit in this repository.`,
    "Check the name, or fetch it first.",
  );
}

function short(commit: Commit): string {
  return commit.id.slice(0, 7);
}
