import type { Change } from "../../core/change.ts";
import type { Claim } from "../../core/review/claim.ts";
import type { DroppedClaim, PassRecord } from "../../core/review/summary.ts";
import type { ModelClient } from "../../models/client.ts";
import type { ModelAnswer } from "../../models/model.ts";
import type { GateContext } from "../gate.ts";

/** What the steps of one review share, and where they note what the report must mention. */
export interface ReviewSession {
  change: Change;
  context: GateContext;
  client: ModelClient;
  /** Names the change's code, documentation aside. */
  code: string;
  passes: PassRecord[];
  dropped: DroppedClaim[];
  /** What shadow lenses claimed. */
  shadowed: Claim[];
  faults: Set<string>;
  warnings: Set<string>;
  /** The tasks that await the user's agent. */
  waiting: Set<string>;
}

/** A claim, with the task that produced it. Its verifier is given the same material. */
export interface SourcedClaim {
  claim: Claim;
  taskId: string;
  material: string;
}

const TASKS_AT_ONCE = 3;

export function dropClaim(session: ReviewSession, { file, line, issue }: Claim, reason: string): void {
  session.dropped.push({ file, line, issue, reason });
}

/** `lead` goes before the cause of a failure. */
export function noteUnanswered(
  session: ReviewSession,
  taskId: string,
  answer: ModelAnswer<unknown>,
  lead = "",
): void {
  if (answer.kind === "waiting") session.waiting.add(taskId);
  if (answer.kind === "failed") session.faults.add(lead + answer.cause);
}

export function isComplete({ faults, waiting }: ReviewSession): boolean {
  return faults.size === 0 && waiting.size === 0;
}

/** Does a few tasks side by side, and returns their results in order. No task outlives the call. */
export async function mapConcurrently<T, R>(
  items: readonly T[],
  work: (item: T) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  const queue = items.entries();
  const worker = async (): Promise<void> => {
    for (const [index, item] of queue) results[index] = await work(item);
  };
  for (const ending of await Promise.allSettled(Array.from({ length: TASKS_AT_ONCE }, worker))) {
    if (ending.status === "rejected") throw ending.reason;
  }
  return results;
}
