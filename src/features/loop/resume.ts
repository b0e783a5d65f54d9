// What becomes of the item that an earlier run of the loop left in hand.
import { readBranchName } from "../../platform/git/branch.ts";
import { listChangedPaths } from "../../platform/git/commit-only.ts";
import { itemKey } from "../item-commits.ts";
import type { ItemInProgress } from "./journal.ts";
import type { LoopContext } from "./loop-context.ts";
import { requireHead } from "./preconditions.ts";
import { restoreRecords } from "./records.ts";

/** The unfinished work of this feature on this branch. If commits were made meanwhile, it goes on from the latest. */
export async function findWorkInHand(session: LoopContext): Promise<ItemInProgress | undefined> {
  const { feature, repository, builder, journal, warnings } = session;
  const { unfinished: left } = journal;
  if (!left || left.branch !== readBranchName(repository)) return undefined;
  const head = await requireHead(repository);
  const isOwn = left.key === itemKey(feature, left.id);
  if (left.commit === head.id) {
    if (isOwn) warnings.push(...restoreRecords(feature, left));
    return isOwn ? left : undefined;
  }
  if (isOwn && (builder.provider === "agent" || (await isBuiltAndUncommitted(session, left)))) {
    return { ...left, commit: head.id, base: head.tree, start: head.tree, records: undefined };
  }
  // A builder that outlived a killed loop may have committed.
  if (left.step.kind === "build" && builder.provider !== "agent") {
    await journal.save(undefined);
    const doubt = "If a builder made them, no gate has judged them";
    const remedy = `run "proofmark --base ${left.commit.slice(0, 12)}"`;
    warnings.push(`Commits were made after item ${left.id} was begun. ${doubt}: ${remedy}.`);
  }
  return undefined;
}

async function isBuiltAndUncommitted(
  { repository }: LoopContext,
  { step, files = [] }: ItemInProgress,
): Promise<boolean> {
  return step.kind === "judge" && files.length > 0 && (await listChangedPaths(repository, files)).length > 0;
}
