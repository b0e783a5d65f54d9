// What the Behaviour section of every format says. Nothing here is escaped.
import { type DifferenceFinding, isDifference } from "../core/behaviour/finding.ts";
import type { NotCompared } from "../core/behaviour/witness.ts";
import { groupBy } from "../core/lists.ts";
import { count, listSome } from "../core/text.ts";
import type { Verdict } from "../core/verdict.ts";
import { atMost, blockingFirst, formatNumber } from "./wording.ts";

const MOST_REASONS = 3;

export interface BehaviourSummary {
  /** "214 calls compared, 2 differences". */
  tally: string;
  /** The gravest first. */
  differences: DifferenceFinding[];
  notCompared: NotCompared[];
}

/** Undefined if the gate has nothing to add to its row. */
export function behaviourOf({ gates, findings, waived = [] }: Verdict): BehaviourSummary | undefined {
  const { calls = 0, notCompared = [] } = gates.find(({ gate }) => gate === "behaviour") ?? {};
  const differences = blockingFirst(findings).filter(isDifference);
  const excused = waived.filter(isDifference).length;
  const found = differences.length + excused;
  if (calls + found + notCompared.length === 0) return undefined;
  const parts = [tallyOf(calls, found), excused > 0 && `${formatNumber(excused)} waived`];
  return { tally: parts.filter(Boolean).join(", "), differences, notCompared };
}

/** A difference stands for all the calls of one function, so it is not given as a number of calls. */
function tallyOf(calls: number, found: number): string {
  if (calls === 0) return found === 0 ? "no call compared" : count(found, "difference");
  return `${count(calls, "call")} compared, ${found === 0 ? "no difference" : count(found, "difference")}`;
}

/** "Not compared (3): save, load (it writes a file); poll (it did not end in time)". Nothing, if all were. */
export function notComparedLine(notCompared: readonly NotCompared[]): string[] {
  if (notCompared.length === 0) return [];
  const groups = [...groupBy(notCompared, ({ reason }) => reason)].map(
    ([reason, alike]) => `${listSome(alike.map(({ name }) => name))} (${reason})`,
  );
  return [`Not compared (${formatNumber(notCompared.length)}): ${atMost(groups, MOST_REASONS).join("; ")}`];
}
