// Makes the same calls on two versions of the code, and keeps the differences that repeat.
import { byClarity, type Difference, differ, isSameOutcome } from "../../core/behaviour/difference.ts";
import {
  type Candidate,
  Neighbourhood,
  type NeighbourRules,
  type Start,
} from "../../core/behaviour/neighbourhood.ts";
import { partsOf } from "../../core/behaviour/parts.ts";
import type { Outcome, RecordedCall, Recording } from "../../core/behaviour/value.ts";
import { distinctBy, groupBy, sumOf } from "../../core/lists.ts";
import type { CallBackend, Entry } from "./backend.ts";
import type { Version } from "./call-session.ts";

/** How many neighbours each round makes in all. The first knows nothing of the branches yet, so it is small. */
const ROUNDS = [600, 1400, 2000];
/** An entry's share of a round, by where its best calls come from. Callers can use only what the tests can. */
const SHARES = { test: 1, source: 0.25, signature: 0.15 };
/** Callers are found by name. One whose calls pass no probe, where another's do, keeps only this much of its share. */
const ASTRAY = 0.1;
const ORIGINS = ["test", "source"] as const;
/** So many of an entry's differences are passed on to the entries that have none. */
const MOST_FOLLOWED = 10;
/** Of the tests' calls to an entry, so many may need what the tests define. */
const MOST_DEFINING = 80;
/** No further round is begun after this long. */
const SEARCH_MS = 4000;
/** So many of an entry's differences of each kind are tried again. */
const MOST_CONFIRMED = 4;

export interface EntryComparison {
  /** How many calls had an outcome on both sides, and how many of those reached a changed line. */
  compared: number;
  reaching: number;
  /** How many different outcomes the first version gave. */
  variety: number;
  /** Every difference that was seen once, and those of the clearest that were seen again. */
  seen: Difference[];
  confirmed: Difference[];
  /** Why the entry counts as not compared, as in `Outcome`'s `reason`. */
  whyNot?: string;
}

export type Comparisons = ReadonlyMap<Entry, EntryComparison>;

/** A function to call, with the calls to start from. */
export interface Subject {
  entry: Entry;
  starts: readonly Start[];
  rules: Omit<NeighbourRules, "variantsOf" | "accepts">;
}

interface Versions {
  before: Version;
  after: Version;
}

export interface Search {
  backend: CallBackend;
  /** The two versions, of which one may have probes, and a way to get them as they are written. */
  probed: Versions;
  unprobed(): Promise<Versions>;
  subjects: readonly Subject[];
  /** Whether more calls of an entry could still tell something, given what the rounds so far have shown. */
  isOpen(entry: Entry, results: Comparisons): boolean;
  rounds?: readonly number[];
}

interface Trial<Call extends Candidate = Candidate> {
  subject: Subject;
  candidate: Call;
  before?: Outcome;
  after?: Outcome;
}

/** The calls that the tests made, and those that follow from the signature. */
export function startsFor(entry: Entry, recording: Recording, backend: CallBackend): Start[] {
  const calls = withFewDefinitions(recording.calls);
  // These are calls of many functions, so what one is given says little of what another may be.
  if (entry.isIndirect) return calls.map((call) => ({ ...call, isOdd: true }));
  const made = backend.callsFromSignature(entry, calls);
  return [...calls, ...made.map((call): Start => ({ call, origin: "signature" }))];
}

/** A call that needs the tests' own classes or functions is slow, so only those that need the fewest lines are kept. */
function withFewDefinitions(calls: readonly RecordedCall[]): RecordedCall[] {
  const weighed = calls.map((one) => ({
    one,
    lines: sumOf(partsOf(one.call), ({ value }) => (value.kind === "code" && value.source?.length) || 0),
  }));
  const defining = weighed.filter(({ lines }) => lines > 0).sort((a, b) => a.lines - b.lines);
  const kept = ORIGINS.flatMap((origin) =>
    defining.filter(({ one }) => one.origin === origin).slice(0, MOST_DEFINING * SHARES[origin]),
  );
  return [...weighed.filter(({ lines }) => lines === 0), ...kept].map(({ one }) => one);
}

export async function compareVersions(search: Search): Promise<Map<Entry, EntryComparison>> {
  const results = await explore(search);
  // A fresh process and another order show up a result that rests on the clock or on an earlier call.
  const doubted = search.subjects.flatMap((subject) =>
    clearestOf(results.get(subject.entry)?.seen ?? []).map((candidate) => ({ subject, candidate })),
  );
  if (doubted.length === 0) return results;
  const again = await callBoth(doubted.toReversed(), await search.unprobed());
  for (const { subject, candidate, before, after } of again) {
    const repeats = isSameOutcome(before, candidate.before) && isSameOutcome(after, candidate.after);
    if (repeats) results.get(subject.entry)?.confirmed.unshift(candidate);
  }
  for (const result of results.values()) {
    if (result.seen.length > 0 && result.confirmed.length === 0) result.whyNot = "its results do not repeat";
  }
  return results;
}

async function explore(search: Search): Promise<Map<Entry, EntryComparison>> {
  const { backend, subjects, isOpen, rounds = ROUNDS } = search;
  const { variantsOf, accepts } = backend;
  const deadline = performance.now() + SEARCH_MS;
  const results = new Map<Entry, EntryComparison>();
  let open = subjects.map((subject) => ({
    subject,
    neighbourhood: new Neighbourhood(subject.starts, { ...subject.rules, variantsOf, accepts }),
    share:
      SHARES[
        ORIGINS.find((origin) => subject.starts.some((start) => start.origin === origin)) ?? "signature"
      ],
    trials: [] as Trial[],
  }));
  for (const size of rounds) {
    const probed = open.filter(({ trials }) => trials.some((trial) => branchesOf(trial).length > 0));
    const shareOf = (one: (typeof open)[number]): number =>
      one.share * (probed.length === 0 || probed.includes(one) ? 1 : ASTRAY);
    const shares = Math.max(SHARES.source, sumOf(open, shareOf));
    // The entries take turns, so that a slow one cannot use up the others' time.
    const inTurns = open
      .flatMap((one) =>
        one.neighbourhood
          .next((size * shareOf(one)) / shares)
          .map((candidate, turn) => ({ subject: one.subject, candidate, turn })),
      )
      .sort((a, b) => a.turn - b.turn);
    const made = groupBy(await callBoth(inTurns, search.probed), ({ subject }) => subject);
    for (const { subject, neighbourhood, trials } of open) {
      for (const trial of made.get(subject) ?? []) {
        trials.push(trial);
        neighbourhood.learn(trial.candidate, branchesOf(trial));
      }
      results.set(subject.entry, summarise(trials, backend.render));
    }
    open = open.filter(({ subject: { entry } }) => !results.get(entry)?.whyNot && isOpen(entry, results));
    if (performance.now() > deadline) break;
    const telling = [...results.values()].flatMap(({ seen }) => seen.slice(0, MOST_FOLLOWED));
    for (const { neighbourhood } of open) neighbourhood.follow(telling.map(({ call }) => call));
  }
  return results;
}

async function callBoth<Call extends Candidate>(
  trials: readonly Trial<Call>[],
  versions: Versions,
): Promise<Trial<Call>[]> {
  const calls = trials.map(({ candidate }) => candidate.call);
  if (calls.length === 0) return [];
  const [before, after] = await Promise.all([versions.before(calls), versions.after(calls)]);
  return trials.map((trial, at) => ({ ...trial, before: before[at], after: after[at] }));
}

/** Only one of the two versions has probes. */
function branchesOf({ before, after }: Trial): number[] {
  return [before, after].flatMap((outcome) => (outcome?.kind !== "skipped" && outcome?.branches) || []);
}

/** Where both versions fail for want of a global that the tests set up, their agreement shows nothing. */
function lacksName(outcome: Outcome): boolean {
  return outcome.kind === "threw" && /^(ReferenceError|NameError)\b/.test(outcome.text);
}

function summarise(trials: readonly Trial[], render: CallBackend["render"]): EntryComparison {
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
    reaching: trials.filter((trial) => branchesOf(trial).some(trial.subject.rules.isChanged)).length,
    variety: new Set(outcomes).size,
    seen: seen.sort(byClarity),
    confirmed: [],
    whyNot: isKnown ? undefined : reasons[0],
  };
}

/** The policy tells these kinds apart, so each needs a witness of its own. */
function clearestOf(seen: readonly Difference[]): Difference[] {
  const kinds = groupBy(seen, ({ origin, distance, before, after }) =>
    [origin, distance > 0, before.kind, after.kind].join(),
  );
  const chosen = [...kinds.values()].flatMap((alike) => alike.slice(0, MOST_CONFIRMED));
  return distinctBy(chosen, ({ text }) => text).sort(byClarity);
}
