// What a person asked of their coding agent, which is the intent of the work that the agent leaves uncommitted.
import type { TreeId } from "../core/change.ts";
import type { Repository } from "../platform/git/repository.ts";
import { openCache } from "../platform/store.ts";

type Worktree = Pick<Repository, "gitDir" | "stateDir">;

const MOST_PROMPTS = 10;
/** A turn that the person breaks off has no end, so one of this age is taken to be over. */
const LONGEST_TURN_MS = 4 * 60 * 60 * 1000;

interface PromptLog {
  session: string;
  /** The tree of the commit that the work started from. */
  base: TreeId;
  /** Masked, oldest first. */
  prompts: string[];
  /** When the turn in progress began. */
  turnBegan?: number;
  /** A turn has left uncommitted work on `base`. */
  hasWork: boolean;
}

/** Where a turn begins or ends. */
export interface TurnState {
  session: string;
  base: TreeId;
  isDirty: boolean;
}

const keyOf = ({ gitDir }: Worktree): string[] => ["prompts", gitDir];
const read = (worktree: Worktree): Promise<PromptLog | undefined> => openCache(worktree).get(keyOf(worktree));
const write = (worktree: Worktree, log: PromptLog): Promise<void> =>
  openCache(worktree).set(keyOf(worktree), log);

/** Earlier prompts stay while their conversation or their work goes on: "yes, do that" says nothing by itself. */
export async function recordPrompt(worktree: Worktree, turn: TurnState, masked: string): Promise<void> {
  const { session, base, isDirty } = turn;
  const log = await read(worktree);
  const hasWork = log?.base === base && log.hasWork && isDirty;
  const earlier = log?.base === base && (hasWork || log.session === session) ? log.prompts : [];
  const prompts = [...earlier, masked].filter(Boolean).slice(-MOST_PROMPTS);
  await write(worktree, { session, base, prompts, turnBegan: Date.now(), hasWork });
}

export async function recordTurnEnd(worktree: Worktree, turn: TurnState, hasEdited: boolean): Promise<void> {
  const { session, base, isDirty } = turn;
  const log = await read(worktree);
  if (log?.turnBegan === undefined) return;
  const isAllCommitted = base !== log.base && !isDirty;
  const hasWork = isDirty && (hasEdited || log.hasWork);
  await write(worktree, { session, base, prompts: isAllCommitted ? [] : log.prompts, hasWork });
}

/** The prompts behind the uncommitted work on `base`. Empty if no agent had a hand in it. */
export async function readPrompts(worktree: Worktree, base: TreeId): Promise<string[]> {
  const log = await read(worktree);
  if (!log) return [];
  const isInTurn = Date.now() - (log.turnBegan ?? 0) < LONGEST_TURN_MS;
  return isInTurn || (log.hasWork && log.base === base) ? log.prompts : [];
}
