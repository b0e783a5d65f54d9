// The last verdict of a whole run on each change, for those who need to know how it ended and cannot afford a run.
import type { Verdict } from "../core/verdict.ts";
import type { Repository } from "../platform/git/repository.ts";
import { stampOf } from "../platform/stamps.ts";
import { openCache } from "../platform/store.ts";
import type { TreeRange } from "./receipts/receipt.ts";

/** Of the findings, only those that block need be there. */
export type BriefVerdict = Pick<Verdict, "status" | "gates" | "findings">;

export interface JudgedChange {
  verdict: BriefVerdict;
  /** False once a program or dependency that the run used has changed. */
  isCurrent: boolean;
}

interface Entry {
  verdict: BriefVerdict;
  stamps: Record<string, string>;
}

const keyOf = ({ base, tree }: TreeRange): string[] => ["judged", base, tree];

export function rememberJudged(
  repository: Repository,
  { change, status, gates, findings }: Verdict,
  inputs: Iterable<string>,
): Promise<void> {
  const verdict = { status, gates, findings: findings.filter(({ blocking }) => blocking) };
  const stamps = Object.fromEntries([...inputs].map((input) => [input, stampOf(input)]));
  return openCache(repository).set(keyOf(change), { verdict, stamps } satisfies Entry);
}

export async function recallJudged(
  repository: Repository,
  range: TreeRange,
): Promise<JudgedChange | undefined> {
  const entry = await openCache(repository).get<Entry>(keyOf(range));
  if (!entry) return undefined;
  const isCurrent = Object.entries(entry.stamps).every(([input, stamp]) => stampOf(input) === stamp);
  return { verdict: entry.verdict, isCurrent };
}
