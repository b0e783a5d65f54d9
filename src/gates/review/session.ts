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
  /** What each finished pass made of the change, in the order of `passes`. */
  accounts: PassAccount[];
  dropped: DroppedClaim[];
  /** What shadow lenses claimed. */
  shadowed: Claim[];
  faults: Set<string>;
  warnings: Set<string>;
  /** The tasks that await the user's agent. */
  waiting: Set<string>;
}

export interface PassAccount {
  summary: string;
  learned: string[];
}

const TASKS_AT_ONCE = 3;

/** A changed file as it is at head, masked. Empty for any other. */
export function changedText(file: string, { change }: ReviewSession): string {
  return change.files.find(({ path }) => path === file)?.after?.text ?? "";
}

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
