import type { TreeId } from "../../core/change.ts";
import type { Receipt } from "./receipt.ts";

/** The shortest run of receipts, oldest first, that leads to `tree` from one that `isFirst` accepts. */
export function findChain(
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
