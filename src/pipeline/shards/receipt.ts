import { loadConfig } from "../../config/load.ts";
import { explanationOf } from "../../core/errors.ts";
import { distinctBy } from "../../core/lists.ts";
import type { ShardRecord } from "../../core/shard.ts";
import type { ReceiptOutcome, Verdict } from "../../core/verdict.ts";
import { codeId } from "../../platform/git/code-tree.ts";
import type { Repository } from "../../platform/git/repository.ts";
import { Tree } from "../../platform/git/tree.ts";
import { settleReceipt } from "../issue-receipt.ts";

/**
 * Gives a merged verdict the receipt that a whole run would have earned here, or withdraws it. What ran is taken from
 * the shards. The code that the receipt names, and the rules that it must meet, are read from the repository.
 */
export async function settleMergedReceipt(
  merged: Verdict,
  shards: readonly ShardRecord[],
  repository: Repository,
): Promise<ReceiptOutcome | undefined> {
  const [first] = shards;
  if (first?.job !== "run" || merged.missingShards) return undefined;
  const all = shards.map(({ grounds }) => grounds);
  const grounds = {
    unproven: all.find(({ unproven }) => unproven)?.unproven,
    shortfall: all.find(({ shortfall }) => shortfall)?.shortfall,
    gatesOff: first.grounds.gatesOff,
    environment: distinctBy(
      all.flatMap(({ environment }) => environment),
      JSON.stringify,
    ),
    shards: first.count,
  };
  const refused = (reason: string): ReceiptOutcome | undefined =>
    merged.passed ? { earned: false, reason } : undefined;
  const { base, tree } = merged.change;
  const lookups = await Promise.all(
    [base, tree].map((id) => repository.tryGit(["cat-file", "-e", `${id}^{tree}`])),
  );
  if (lookups.some(({ code }) => code !== 0))
    return refused("this repository lacks the trees that the shards judged");
  try {
    const code = { base: await codeId(repository, base), tree: await codeId(repository, tree) };
    const { config: rules } = await loadConfig(new Tree(repository, base), new Tree(repository, tree));
    return await settleReceipt(merged, grounds, { repository, code, rules });
  } catch (error) {
    // The shards have decided, and trouble on this machine must not cost their verdict.
    return refused(`it could not be issued (${explanationOf(error)})`);
  }
}
