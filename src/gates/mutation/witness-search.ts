// Explores the real code once for all the surviving mutants, and gives each only the calls that reach it.
import type { Difference } from "../../core/behaviour/difference.ts";
import type { Outcome, Recording } from "../../core/behaviour/value.ts";
import { groupBy, spread } from "../../core/lists.ts";
import { applyMutant, type Mutant } from "../../core/mutation/mutant.ts";
import { sideBySide } from "../../core/side-by-side.ts";
import type { Entry } from "../../testing/calls/backend.ts";
import { CallSession, type Version } from "../../testing/calls/call-session.ts";
import type { EntryGroup } from "../../testing/calls/groups.ts";
import { definitionsFor, type EditedLines, rulesFor } from "../../testing/calls/hints.ts";
import { type Place, Probes } from "../../testing/calls/probes.ts";
import { recordCalls } from "../../testing/calls/record.ts";
import { type Subject, startsFor, survey } from "../../testing/calls/search.ts";
import { branchesOf, clearestOf, repeatedOn, summarise, type Trial } from "../../testing/calls/trials.ts";
import type { GateContext } from "../gate.ts";

/** No further mutant is begun after this long. */
const BUDGET_MS = 8000;
/** The neighbours of each round, and the most calls for one mutant. The second stage aims at those that the first left. */
const STAGES = [
  { rounds: [300, 700], most: 500 },
  { rounds: [300, 700, 2000], most: 2000 },
];
/** Where there are no probes, as in Go and Rust, each try of a mutant costs a build. */
const SINGLE_STAGE = [{ rounds: [1000, 2000], most: 3000 }];
/** A probe stays silent if its code throws, or ran only as the module loaded. So a few other calls are made too. */
const MOST_UNREACHING = 40;

export interface Suspect {
  mutant: Mutant;
  /** Some test runs its code. */
  isCovered: boolean;
  /** The function that holds it, if one does, and then those that call it. */
  own?: Entry;
  entries: Entry[];
}

export interface SearchResult {
  /** The clearest call that tells it from the real code. */
  difference?: Difference;
  /** How many calls reached it. Zero if any call differed, all had one result, or time ran out. */
  agreeing: number;
}

/** The search for one mutant. */
interface MutantSearch extends Suspect {
  /** The branches that show a call to have reached it. Empty if none would. */
  branches: ReadonlySet<number>;
  trials: Trial[];
  /** The differences that repeat on the mutant, the best first. */
  found: Difference[];
  /** The time ran out before its search was done. */
  isCutShort?: true;
}

interface RecordedGroup {
  group: EntryGroup;
  recordings: ReadonlyMap<Entry, Recording>;
}

export async function searchGroup(
  group: EntryGroup,
  suspects: readonly Suspect[],
  texts: ReadonlyMap<string, string>,
  context: GateContext,
): Promise<Map<Suspect, SearchResult>> {
  const { backend } = group;
  const recordings = await recordCalls(group, context);
  const starts = new Map([...recordings].map(([entry, one]) => [entry, startsFor(entry, one, backend)]));
  const callable = suspects.filter(({ entries }) => entries.some((entry) => starts.get(entry)?.length));
  if (callable.length === 0) return new Map();
  context.progress("looking for calls that would kill the surviving mutants");
  await using real = await CallSession.open(group, context.head, context);
  await using broken = await CallSession.open(group, context.head, context);
  const probes = new Probes(callable.flatMap(placesOf));
  const definitions = await definitionsFor(
    callable.map(({ mutant }) => mutant.file),
    context,
  );
  const searches = callable.map(
    (suspect): MutantSearch => ({
      ...suspect,
      branches: probes.branchesOver(suspect.mutant),
      trials: [],
      found: [],
    }),
  );
  const edits = probes.edits();
  const probed = remembering(async (calls) => (await real.version(edits))(calls));
  const deadline = performance.now() + BUDGET_MS;
  const hasTime = (search: MutantSearch): boolean => {
    if (performance.now() > deadline) search.isCutShort = true;
    return !search.isCutShort;
  };
  // The real code's copy is idle while mutants are tried, so it takes a share.
  const sessions = [broken, real];
  for (const { rounds, most } of edits.size > 0 ? STAGES : SINGLE_STAGE) {
    const open = searches.filter(({ found }) => found.length === 0);
    if (open.filter(hasTime).length === 0) break;
    const subjects: Subject[] = [];
    for (const [entry, own] of starts) {
      const reached = open.filter(({ entries }) => entries.includes(entry));
      if (own.length === 0 || reached.length === 0) continue;
      const rules = await rulesFor(editOf(reached, entry), { backend, definitions, probes });
      subjects.push({ entry, starts: own, rules });
    }
    const surveyed = await survey(probed, { backend, subjects }, rounds);
    await sideBySide(open, sessions.length, async (search, lane) => {
      const [{ mutant }, trials] = [search, chooseTrials(search, surveyed, most)];
      if (trials.length === 0 || !hasTime(search)) return;
      const mutated = new Map([[mutant.file, applyMutant(texts.get(mutant.file) ?? "", mutant)]]);
      const version = await (sessions[lane] as CallSession).version(mutated);
      await tryMutant(search, trials, version, { group, recordings });
    });
  }
  const doubted = searches.flatMap(({ found }) => found);
  const sure = doubted.length > 0 ? await repeatedOn("before", await real.version(), doubted) : new Set();
  return new Map(
    searches.map((search) => [
      search,
      {
        difference: search.found.find((one) => sure.has(one)),
        agreeing: countAgreeing(search, { group, recordings }),
      },
    ]),
  );
}

/** A version that makes no call twice. */
function remembering(version: Version): Version {
  const known = new Map<string, Outcome | undefined>();
  return async (calls) => {
    const keyed = calls.map((call) => ({ call, key: JSON.stringify(call) }));
    const fresh = keyed.filter(({ key }) => !known.has(key));
    const outcomes = fresh.length > 0 ? await version(fresh.map(({ call }) => call)) : [];
    for (const [at, { key }] of fresh.entries()) known.set(key, outcomes[at]);
    return keyed.map(({ key }) => known.get(key) as Outcome);
  };
}

function placesOf({ own, mutant }: Suspect): Place[] {
  return own ? [{ entry: own, lines: [mutant.line] }] : [];
}

function editOf(suspects: readonly Suspect[], entry: Entry): EditedLines {
  const functions = new Set([entry, ...suspects.flatMap(({ own }) => own ?? [])]);
  return {
    removed: "",
    added: suspects.flatMap(({ mutant }) => [mutant.original, mutant.replacement]).join("\n"),
    around: [...functions].map(({ definition }) => definition.node.text()).join("\n"),
    places: suspects.flatMap(placesOf),
  };
}

function reaches(trial: Trial, { branches }: MutantSearch): boolean {
  return branches.size === 0 || branchesOf(trial).some((branch) => branches.has(branch));
}

function chooseTrials(search: MutantSearch, surveyed: readonly Trial[], most: number): Trial[] {
  // `remembering` gives the same outcome object for the same call, so that object identifies the call.
  const tried = new Set(search.trials.map(({ before }) => before));
  const fresh = surveyed.filter(
    ({ entry, before }) => search.entries.includes(entry) && before?.kind !== "skipped" && !tried.has(before),
  );
  const byReach = groupBy(fresh, (trial) => reaches(trial, search));
  return [...spread(byReach.get(true) ?? [], most), ...spread(byReach.get(false) ?? [], MOST_UNREACHING)];
}

async function tryMutant(
  search: MutantSearch,
  trials: readonly Trial[],
  mutated: Version,
  recorded: RecordedGroup,
): Promise<void> {
  const outcomes = await mutated(trials.map(({ candidate }) => candidate.call));
  const made = trials.map((trial, at) => ({ ...trial, after: outcomes[at] }));
  search.trials.push(...made);
  const doubted = differencesAmong(made, recorded);
  const repeated = await repeatedOn("after", mutated, doubted);
  search.found = doubted.filter((one) => repeated.has(one));
}

/** A test can only be written for a function that it can reach. Those that the tests already call come first. */
function differencesAmong(trials: readonly Trial[], { group, recordings }: RecordedGroup): Difference[] {
  const isTested = (entry: Entry): boolean =>
    recordings.get(entry)?.calls.some(({ origin }) => origin === "test") ?? false;
  const isOnlyPublic = (entry: Entry): boolean => entry.definition.isPublic && !isTested(entry);
  return [isTested, isOnlyPublic].flatMap((isOpen) => {
    const { seen } = summarise(
      trials.filter(({ entry }) => isOpen(entry)),
      group.backend.render,
    );
    return clearestOf(seen);
  });
}

function countAgreeing(search: MutantSearch, { group: { backend }, recordings }: RecordedGroup): number {
  const { own, branches, trials, isCutShort } = search;
  if (isCutShort || summarise(trials, backend.render).seen.length > 0) return 0;
  // A probe shows that a call has reached the mutant. Without one, only a call of its own function is likely to.
  const near = trials.filter(
    ({ entry }) => recordings.get(entry)?.calls.length && (branches.size > 0 || entry === own),
  );
  if (summarise(near, backend.render).variety <= 1) return 0;
  return summarise(
    near.filter((trial) => reaches(trial, search)),
    backend.render,
  ).compared;
}
