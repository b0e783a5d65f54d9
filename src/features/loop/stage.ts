import { refTo } from "../locate.ts";
import { completeStage, enterStage } from "../record/progress.ts";
import { STAGES } from "../stages.ts";
import { readState } from "../state.ts";
import { commitPassedTree } from "./commit.ts";
import type { LoopContext } from "./loop-context.ts";
import { requireHead } from "./preconditions.ts";

/** Consent to the loop is consent to enter its stage again, for items that were added after it was complete. */
export async function openStage({ feature, force, warnings }: LoopContext): Promise<void> {
  const entered = await enterStage({ ...refTo(feature), stage: "loop", force, consent: async () => true });
  warnings.push(...entered.warnings);
}

/** Completes the stage if that is due, and commits the records that no item's commit has carried. */
export async function closeStage(session: LoopContext, isAllDone: boolean): Promise<void> {
  const { feature, repository, force, warnings, leavesStageCommit } = session;
  if (isAllDone && readState(feature).stages[STAGES.loop.id]?.status !== "complete") {
    warnings.push(
      ...(await completeStage({ ...refTo(feature), stage: "loop", force, commit: !leavesStageCommit }))
        .warnings,
    );
    if (leavesStageCommit) return;
  }
  await commitPassedTree(session, (await requireHead(repository)).tree, "record the loop's progress");
}
