import { loadConfig } from "../../config/load.ts";
import { WAIVERS_FILE } from "../../core/bookkeeping.ts";
import type { TreeId } from "../../core/change.ts";
import { codeId } from "../../platform/git/code-tree.ts";
import { listCommitTrees } from "../../platform/git/history.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { Tree } from "../../platform/git/tree.ts";
import { openCache } from "../../platform/store.ts";
import type { Receipt, TreeRange } from "./receipt.ts";
import { type ReceiptRequirements, whyInsufficient } from "./requirements.ts";
import { ReceiptStore } from "./store.ts";

/** The chain is oldest first, and empty when no code differs. The reason is a sentence. */
export type Coverage = { covered: true; chain: Receipt[] } | { covered: false; reason: string };

export interface ReceiptQuery extends TreeRange {
  /** The commit of `base`, or one after it. Defaults to HEAD. */
  history?: string;
}

const HISTORY_DEPTH = 1000;
/** The value of an `id` key outside a comment. Loading a YAML parser would double the time that this takes. */
const WAIVER_ID = /^(?:[ \t-]*|[^#\n]*[{,] *)["']?id["']?: *["']?([\w-]+)/gm;

/** Whether receipts that are good enough for the base's configuration chain from `base` to `tree`. */
export async function checkCoverage(repository: Repository, query: ReceiptQuery): Promise<Coverage> {
  const [base, tree] = await Promise.all([codeId(repository, query.base), codeId(repository, query.tree)]);
  if (base === tree) return { covered: true, chain: [] };

  const [earned, fetched] = [new ReceiptStore(repository, "earned"), new ReceiptStore(repository, "fetched")];
  const known = (id: TreeId): Receipt[] => [...earned.endingAt(id), ...fetched.endingAt(id)];
  const passed = known(tree).map(({ subject }) => subject[0].digest.gitTree);
  if (passed.length === 0) {
    const denial = earned.denialOf(tree);
    const reason = denial
      ? `A run on this tree earned no receipt: ${denial}.`
      : "No complete run has passed on this tree.";
    return { covered: false, reason };
  }

  const [requirements, earlier] = await Promise.all([
    loadRequirements(repository, query),
    listEarlierTrees(repository, query, passed),
  ]);
  const isFirst = ({ predicate }: Receipt): boolean =>
    predicate.code.base === base || earlier.has(predicate.base);
  const trusted = (id: TreeId): Receipt[] =>
    requirements.config.receipts.trustNotes ? known(id) : earned.endingAt(id);
  const sound = (id: TreeId): Receipt[] =>
    trusted(id).filter((receipt) => !whyInsufficient(receipt, requirements));
  const chain = findChain(tree, sound, isFirst);
  if (chain) return { covered: true, chain };

  const objection = findChain(tree, trusted, isFirst)
    ?.map((receipt) => whyInsufficient(receipt, requirements))
    .find(Boolean);
  if (objection) return { covered: false, reason: `The receipt ${objection}.` };
  const reason = findChain(tree, known, isFirst)
    ? 'The receipt was fetched as a note, which counts only under "receipts: {trustNotes: true}".'
    : "This tree passed against another base, and no receipt covers the changes before that.";
  return { covered: false, reason };
}

async function loadRequirements(
  repository: Repository,
  { base, tree }: TreeRange,
): Promise<ReceiptRequirements> {
  const head = new Tree(repository, tree);
  const [{ config }, waivers = ""] = await Promise.all([
    loadConfig(new Tree(repository, base), head, openCache(repository)),
    head.read(WAIVERS_FILE),
  ]);
  return { config, waived: new Set(Array.from(waivers.matchAll(WAIVER_ID), ([, id = ""]) => id)) };
}

/** The trees of the commits before the base: a range that passed as a whole covers its last part too. */
async function listEarlierTrees(
  repository: Repository,
  { base, history = "HEAD" }: ReceiptQuery,
  passed: readonly TreeId[],
): Promise<Set<TreeId>> {
  const trees = await listCommitTrees(repository, `-${HISTORY_DEPTH}`, history);
  const earlier = trees.includes(base) ? trees.slice(trees.indexOf(base)) : [];
  // Going back to an old tree is a new change, which that tree's old receipt says nothing of.
  return new Set(passed.some((tree) => earlier.includes(tree)) ? [] : earlier);
}

/** The shortest run of receipts, oldest first, that leads to `tree` from one that `isFirst` accepts. */
function findChain(
  tree: TreeId,
  endingAt: (tree: TreeId) => Receipt[],
  isFirst: (receipt: Receipt) => boolean,
): Receipt[] | undefined {
  // A Map's iterator also visits what is added on the way, which makes this a breadth-first search.
  const onward = new Map<TreeId, Receipt[]>([[tree, []]]);
  for (const [reached, rest] of onward) {
    for (const receipt of endingAt(reached)) {
      if (isFirst(receipt)) return [receipt, ...rest];
      const { base } = receipt.predicate.code;
      if (!onward.has(base)) onward.set(base, [receipt, ...rest]);
    }
  }
  return undefined;
}
