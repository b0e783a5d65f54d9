// Makes the same calls on two versions of the code, and keeps the differences that repeat.
import { Neighbourhood, type NeighbourRules, type Start } from "../../core/behaviour/neighbourhood.ts";
import { partsOf } from "../../core/behaviour/parts.ts";
import type { RecordedCall, Recording } from "../../core/behaviour/value.ts";
import { groupBy, sumOf } from "../../core/lists.ts";
import type { CallBackend, Entry } from "./backend.ts";
import type { Version } from "./call-session.ts";
import {
  branchesOf,
  type Comparisons,
  clearestOf,
  type EntryComparison,
  repeatedOn,
  summarise,
  type Trial,
} from "./trials.ts";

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
}

/** The calls that the tests made, and those that follow from the signature. */
export function startsFor(entry: Entry, recording: Recording, backend: CallBackend): Start[] {
  const calls = withFewDefinitions(recording.calls);
  const made = backend.callsFromSignature(entry, calls);
  const starts = [...calls, ...made.map((call): Start => ({ call, origin: "signature" }))];
  // These are calls of many functions, so what one is given says little of what another may be.
  return entry.isIndirect ? starts.map((start) => ({ ...start, isOdd: true })) : starts;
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
  const { results } = await explore(search, ROUNDS);
  const doubted = [...results.values()].flatMap(({ seen }) => clearestOf(seen));
  if (doubted.length === 0) return results;
  const { before, after } = await search.unprobed();
  const sides = await Promise.all([
    repeatedOn("before", before, doubted),
    repeatedOn("after", after, doubted),
  ]);
  for (const result of results.values()) {
    result.confirmed = result.seen.filter((one) => sides.every((repeated) => repeated.has(one)));
    if (result.seen.length > 0 && result.confirmed.length === 0) result.whyNot = "its results do not repeat";
  }
  return results;
}

/** Explores one version alone, so that many others can then be compared with it. */
export async function survey(
  version: Version,
  search: Pick<Search, "backend" | "subjects">,
  rounds: readonly number[],
): Promise<Trial[]> {
  const probed = { before: version, after: async () => [] };
  return (await explore({ ...search, probed, isOpen: () => true }, rounds)).trials;
}

async function explore(
  search: Omit<Search, "unprobed">,
  rounds: readonly number[],
): Promise<{ results: Map<Entry, EntryComparison>; trials: Trial[] }> {
  const { backend, subjects, isOpen } = search;
  const { variantsOf, accepts } = backend;
  const deadline = performance.now() + SEARCH_MS;
  const results = new Map<Entry, EntryComparison>();
  const all = subjects.map((subject) => ({
    subject,
    neighbourhood: new Neighbourhood(subject.starts, { ...subject.rules, variantsOf, accepts }),
    share:
      SHARES[
        ORIGINS.find((origin) => subject.starts.some((start) => start.origin === origin)) ?? "signature"
      ],
    trials: [] as Trial[],
  }));
  let open = all;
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
          .map((candidate, turn) => ({ entry: one.subject.entry, candidate, turn })),
      )
      .sort((a, b) => a.turn - b.turn);
    const made = groupBy(await callBoth(inTurns, search.probed), ({ entry }) => entry);
    for (const { subject, neighbourhood, trials } of open) {
      for (const trial of made.get(subject.entry) ?? []) {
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
  return { results, trials: all.flatMap(({ trials }) => trials) };
}

async function callBoth(trials: readonly Trial[], versions: Versions): Promise<Trial[]> {
  const calls = trials.map(({ candidate }) => candidate.call);
  if (calls.length === 0) return [];
  const [before, after] = await Promise.all([versions.before(calls), versions.after(calls)]);
  return trials.map((trial, at) => ({ ...trial, before: before[at], after: after[at] }));
}
