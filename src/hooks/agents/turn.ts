// The two ends of an agent's turn: the prompt gives the intent, and the stop is judged.
import type { Selection, TreeId } from "../../core/change.ts";
import { hasPostponedTool } from "../../core/policy.ts";
import { clip } from "../../core/text.ts";
import { findCommit } from "../../platform/git/history.ts";
import { Repository } from "../../platform/git/repository.ts";
import { emptyTree, snapshotWorkingTree } from "../../platform/git/snapshot.ts";
import { haltFile } from "../../state/halt.ts";
import { type BriefVerdict, recallJudged } from "../../state/judged-changes.ts";
import { recordPrompt, recordTurnEnd, type TurnState } from "../../state/prompts.ts";
import { type GuardContext, secondsFor } from "./host.ts";
import { openSessionStore } from "./session-store.ts";
import { findWorktree } from "./worktree.ts";

/** An agent that keeps editing without mending the change is sent back this often. */
const MOST_HOLDS = 3;
const LONGEST_PROMPT = 4000;
/** The run's time limit leaves this long to end its processes and to answer. */
const MARGIN_SECONDS = 20;

/** At most one is present. With neither, the agent stops in silence. */
export interface StopDecision {
  /** Sends the agent back to work. */
  toAgent?: string;
  toPerson?: string;
}

interface WorkingState extends TurnState {
  repository: Repository;
  tree: TreeId;
}

export async function beginTurn(prompt: string, context: GuardContext): Promise<void> {
  const worktree = findWorktree(context.cwd);
  // Some hosts send an agent back to work by handing it our message as a new prompt.
  if (!worktree || prompt.trimStart().startsWith("Proofmark: ")) return;
  const [now, { maskSecrets }] = await Promise.all([
    readWorkingState(context),
    import("../../core/secrets/mask.ts"),
  ]);
  await Promise.all([
    openSessionStore(worktree, context).recordTurn({ base: now.base, tree: now.tree, holds: 0 }),
    recordPrompt(worktree, now, clip(maskSecrets(prompt.trim()), LONGEST_PROMPT)),
  ]);
}

export async function endTurn(isRepeat: boolean, context: GuardContext): Promise<StopDecision> {
  const worktree = findWorktree(context.cwd);
  if (!worktree) return {};
  const store = openSessionStore(worktree, context);
  const [now, recorded] = await Promise.all([readWorkingState(context), store.readTurn()]);
  // With no record of the turn, all that is uncommitted is taken for its work, and the host's word for a repeat.
  const turn = recorded ?? { base: now.base, tree: now.base, holds: isRepeat ? MOST_HOLDS : 0 };
  const hasEdited = now.tree !== turn.tree;
  const hasWork = hasEdited || turn.holds > 0;

  const verdict =
    hasWork && !haltFile(worktree).read().halted ? await findVerdict(now, turn.base, context) : undefined;
  const isStopped = verdict?.status === "fail" || verdict?.status === "error";
  if (isStopped && hasEdited && turn.holds < MOST_HOLDS) {
    await store.recordTurn({ base: turn.base, tree: now.tree, holds: turn.holds + 1 });
    return { toAgent: (await import("./stop-message.ts")).messageToAgent(verdict) };
  }
  await Promise.all([
    store.recordTurn({ base: now.base, tree: now.tree, holds: 0 }),
    recordTurnEnd(worktree, now, hasWork),
  ]);
  const isPartial = verdict?.gates.some(({ result }) => result === "PARTIAL");
  if (!verdict || !(isStopped || isPartial || hasPostponedTool(verdict.gates))) return {};
  return { toPerson: (await import("./stop-message.ts")).messageToPerson(verdict) };
}

async function readWorkingState({ cwd, session }: GuardContext): Promise<WorkingState> {
  const repository = await Repository.open(cwd);
  const [head, tree] = await Promise.all([findCommit(repository, "HEAD"), snapshotWorkingTree(repository)]);
  const base = head?.tree ?? (await emptyTree(repository));
  return { repository, session, base, tree, isDirty: tree !== base };
}

/** Undefined where the agent has committed all its work, and receipts cover it. */
async function findVerdict(
  { repository, base, tree, isDirty }: WorkingState,
  began: TreeId,
  { cwd, signal }: GuardContext,
): Promise<BriefVerdict | undefined> {
  const judged = await recallJudged(repository, { base, tree });
  if (judged?.isCurrent) return judged.verdict;
  let change: Selection | undefined;
  if (!isDirty) {
    const { checkBranchCoverage } = await import("../../state/receipts/branch-coverage.ts");
    const { checkCoverage } = await import("../../state/receipts/coverage.ts");
    const branch = await checkBranchCoverage(repository);
    if ((branch ?? (await checkCoverage(repository, { base: began, tree }))).covered) return undefined;
    // On the default branch there is no fork to judge from.
    if (!branch) change = { kind: "since", base: began, baseLabel: "the start of the turn" };
  }
  const { judge } = await import("../../pipeline/judge.ts");
  return judge({ cwd, change, signal, timeLimit: secondsFor("stop") - MARGIN_SECONDS });
}
