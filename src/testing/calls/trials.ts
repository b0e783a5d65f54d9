// What the calls made on two versions of the code have shown.
import {
  byClarity,
  type Difference,
  differ,
  isRecorded,
  isSameOutcome,
} from "../../core/behaviour/difference.ts";
import type { Candidate } from "../../core/behaviour/neighbourhood.ts";
import type { Outcome } from "../../core/behaviour/value.ts";
import { distinctBy, groupBy } from "../../core/lists.ts";
import type { CallBackend, Entry } from "./backend.ts";
import type { Version } from "./call-session.ts";

/** So many of an entry's differences of each kind are tried again. */
const MOST_CONFIRMED = 4;

export interface Trial {
  entry: Entry;
  candidate: Candidate;
  before?: Outcome;
  after?: Outcome;
}

export interface EntryComparison {
  /** How many calls had an outcome on both sides. */
  compared: number;
  /** How many different outcomes the first version gave. */
  variety: number;
  /** The errors with which both versions answer calls that the tests make. */
  refusals: string[];
  /** Every difference that was seen once, and those of the clearest that were seen again. */
  seen: Difference[];
  confirmed: Difference[];
  /** Why the entry counts as not compared, as in `Outcome`'s `reason`. */
  whyNot?: string;
}

export type Comparisons = ReadonlyMap<Entry, EntryComparison>;

/** Only one of the two versions has probes. */
export function branchesOf({ before, after }: Trial): number[] {
  return (
    (before?.kind !== "skipped" && before?.branches) || (after?.kind !== "skipped" && after?.branches) || []
  );
}

/** Where both versions fail for want of a global that the tests set up, their agreement shows nothing. */
function lacksName(outcome: Outcome): boolean {
  return outcome.kind === "threw" && /^(ReferenceError|NameError)\b/.test(outcome.text);
}

export function summarise(trials: readonly Trial[], render: CallBackend["render"]): EntryComparison {
  const seen: Difference[] = [];
  const reasons: string[] = [];
  const outcomes: string[] = [];
  for (const { candidate, before, after } of trials) {
    if (!before || !after) continue;
    if (before.kind === "skipped") reasons.push(before.reason);
    else if (after.kind === "skipped") reasons.push(after.reason);
    else if ([before, after].every(lacksName)) reasons.push(`it cannot run on its own (${after.text})`);
    else if (!differ(candidate, before, after)) outcomes.push(before.text + before.changed);
    else if (before.usedChance || after.usedChance) reasons.push("its results rest on chance");
    else seen.push({ ...candidate, text: render(candidate.call), before, after });
  }
  // Invented inputs that both sides refuse say nothing of a function whose real calls could not be made.
  const hasResult = trials.some(
    ({ before, after }) => before?.kind === "returned" && after?.kind === "returned",
  );
  const isKnown = seen.length > 0 || (outcomes.length > 0 && (hasResult || reasons.length === 0));
  return {
    compared: isKnown ? outcomes.length + seen.length : 0,
    variety: new Set(outcomes).size,
    refusals: trials.flatMap(({ candidate, before, after }) =>
      isRecorded(candidate) && after?.kind === "threw" && isSameOutcome(before, after) ? after.text : [],
    ),
    seen: seen.sort(byClarity),
    confirmed: [],
    whyNot: isKnown ? undefined : reasons[0],
  };
}

/** The policy tells these kinds apart, so each needs a witness of its own. */
export function clearestOf(seen: readonly Difference[]): Difference[] {
  const kinds = groupBy(seen, ({ origin, distance, before, after }) =>
    [origin, distance > 0, before.kind, after.kind].join(),
  );
  const chosen = [...kinds.values()].flatMap((alike) => alike.slice(0, MOST_CONFIRMED));
  return distinctBy(chosen, ({ text }) => text).sort(byClarity);
}

/**
 * The differences whose outcome on one side repeats. A fresh process and another order show up a result that rests on
 * the clock or on an earlier call.
 */
export async function repeatedOn(
  side: "before" | "after",
  version: Version,
  differences: readonly Difference[],
): Promise<Set<Difference>> {
  const reversed = differences.toReversed();
  const again = await version(reversed.map(({ call }) => call));
  return new Set(reversed.filter((one, at) => isSameOutcome(again[at], one[side])));
}
