// Looks for the call that would kill each surviving mutant, by the search that the behaviour gate makes.
import { byClarity, type Difference, isClearEnough, witnessOf } from "../../core/behaviour/difference.ts";
import type { Recording } from "../../core/behaviour/value.ts";
import type { Observation } from "../../core/finding.ts";
import { applyMutant, type Mutant } from "../../core/mutation/mutant.ts";
import { count } from "../../core/text.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { roleOf } from "../../languages/roles.ts";
import type { Entry } from "../../testing/calls/backend.ts";
import { CallSession } from "../../testing/calls/call-session.ts";
import { constantsIn } from "../../testing/calls/constants.ts";
import { CallGraph, holdsLine } from "../../testing/calls/entries.ts";
import { examplesBetween } from "../../testing/calls/examples.ts";
import { type EntryGroup, groupEntries } from "../../testing/calls/groups.ts";
import { type Place, Probes } from "../../testing/calls/probes.ts";
import { recordCalls } from "../../testing/calls/record.ts";
import { type Comparisons, compareVersions, type Subject, startsFor } from "../../testing/calls/search.ts";
import type { GateContext } from "../gate.ts";
import type { MutantQueue } from "./mutant-queue.ts";

const MOST_MUTANTS = 30;
/** No further mutant is begun after this long. */
const BUDGET_MS = 8000;
/** A mutant's search is narrower than a change's, since it is known just where the two versions part. */
const ROUNDS = [300, 1200];
/** With fewer calls than this, finding no difference says little. */
const REAL_SEARCH = 100;

/** What the search adds to a mutant's finding. */
export type MutantEvidence = Partial<Pick<Observation, "witness" | "suggestion" | "severity" | "blocks">>;

interface Suspect {
  mutant: Mutant;
  /** Some test runs its code. */
  isCovered: boolean;
  /** The function that holds it, if one does, and then those that call it. */
  own?: Entry;
  entries: Entry[];
}

export async function findWitnesses(
  queue: MutantQueue,
  texts: ReadonlyMap<string, string>,
  context: GateContext,
): Promise<Map<Mutant, MutantEvidence>> {
  const evidence = new Map<Mutant, MutantEvidence>();
  const alive = queue.decided().filter(({ result }) => ["survived", "uncovered"].includes(result.kind));
  if (alive.length === 0 || context.config.gates.behaviour === "off") return evidence;
  const graph = new CallGraph(context.head, await loadImportGraph(context.head, context));
  const suspects: Suspect[] = [];
  for (const { mutant, result } of alive.slice(0, MOST_MUTANTS)) {
    const unit = (await graph.unitsIn(mutant.file)).find((one) => holdsLine(one, mutant.line));
    const own = unit?.entry;
    if (unit)
      suspects.push({
        mutant,
        own,
        isCovered: result.kind === "survived",
        entries: [...(own ? [own] : []), ...(await graph.callersOf(unit))],
      });
  }
  const { groups } = await groupEntries([...new Set(suspects.flatMap(({ entries }) => entries))], context);
  for (const group of groups) {
    const own = suspects.filter(({ entries }) => entries.some((entry) => group.entries.includes(entry)));
    for (const [mutant, found] of await searchGroup(group, own, texts, context)) evidence.set(mutant, found);
  }
  return evidence;
}

async function searchGroup(
  group: EntryGroup,
  suspects: readonly Suspect[],
  texts: ReadonlyMap<string, string>,
  context: GateContext,
): Promise<Map<Mutant, MutantEvidence>> {
  const recordings = await recordCalls(group, context);
  const { backend } = group;
  const starts = new Map(
    [...recordings].map(([entry, recording]) => [entry, startsFor(entry, recording, backend)]),
  );
  const callableOf = ({ entries }: Suspect): Entry[] => entries.filter((entry) => starts.get(entry)?.length);
  const callable = suspects.filter((suspect) => callableOf(suspect).length > 0);
  const evidence = new Map<Mutant, MutantEvidence>();
  if (callable.length === 0) return evidence;
  context.progress("looking for calls that would kill the surviving mutants");
  await using real = await CallSession.open(group, context.head, context);
  await using broken = await CallSession.open(group, context.head, context);
  const probes = new Probes(callable.flatMap(placesOf));
  const deadline = performance.now() + BUDGET_MS;
  for (const suspect of callable) {
    if (performance.now() > deadline) break;
    const { mutant } = suspect;
    const subjects: Subject[] = [];
    for (const entry of callableOf(suspect))
      subjects.push({ entry, starts: starts.get(entry) ?? [], rules: await rulesOf(suspect, entry, probes) });
    const mutated = new Map([[mutant.file, applyMutant(texts.get(mutant.file) ?? "", mutant)]]);
    const [before, after] = await Promise.all([real.version(probes.edits()), broken.version(mutated)]);
    const results = await compareVersions({
      backend,
      subjects,
      probed: { before, after },
      unprobed: async () => ({ before: await real.version(), after }),
      rounds: ROUNDS,
      isOpen: (_, found) => !isClearEnough(differencesIn(found, "seen", recordings)),
    });
    evidence.set(mutant, await weigh(suspect, results, { group, recordings }, context));
  }
  return evidence;
}

function placesOf({ own, mutant }: Suspect): Place[] {
  return own ? [{ entry: own, lines: [mutant.line] }] : [];
}

async function rulesOf(suspect: Suspect, entry: Entry, probes: Probes): Promise<Subject["rules"]> {
  const { mutant, own = entry } = suspect;
  const changed = probes.branchesAt(placesOf(suspect));
  return {
    touched: constantsIn(mutant.original),
    nearby: constantsIn([entry, own].map(({ definition }) => definition.node.text()).join("\n")),
    examples: await examplesBetween(mutant.original, mutant.replacement),
    isChanged: (branch) => changed.has(branch),
  };
}

/** A test can only be written for a function that it can reach. Those that the tests already call come first. */
function differencesIn(
  results: Comparisons,
  which: "seen" | "confirmed",
  recordings: ReadonlyMap<Entry, Recording>,
): Difference[] {
  const isTested = (entry: Entry): boolean =>
    recordings.get(entry)?.calls.some(({ origin }) => origin === "test") ?? false;
  return [isTested, ({ definition }: Entry): boolean => definition.isPublic].flatMap((isOpen) =>
    [...results].flatMap(([entry, result]) => (isOpen(entry) ? result[which] : [])).sort(byClarity),
  );
}

async function weigh(
  { mutant, own, isCovered }: Suspect,
  results: Comparisons,
  { group, recordings }: { group: EntryGroup; recordings: ReadonlyMap<Entry, Recording> },
  context: GateContext,
): Promise<MutantEvidence> {
  const [difference] = differencesIn(results, "confirmed", recordings);
  if (difference) {
    const assertion = group.backend.assertion(
      difference.call,
      difference.before,
      await readTestOf(mutant, context),
    );
    const suggestion = assertion
      ? `If that result is right, add this to a test: \`${assertion}\``
      : mutant.missingTest;
    return { witness: witnessOf(difference), suggestion };
  }
  const direct = isCovered && own && recordings.get(own)?.calls.length ? results.get(own) : undefined;
  // Without probes, as in Go and Rust, it is not known which calls reach the mutant.
  const tried = direct?.reaching || direct?.compared || 0;
  const isRealSearch = direct && !direct.whyNot && tried >= REAL_SEARCH && direct.variety > 1;
  if (!isRealSearch || [...results.values()].some(({ seen }) => seen.length > 0)) return {};
  const suggestion = `${count(tried, "call")} could not tell it from the real code, so it may be equivalent. If it is not: ${mutant.missingTest}`;
  // A search is no proof, and strict asks for one.
  return context.config.profile === "strict"
    ? { suggestion }
    : { suggestion, severity: "P3", blocks: "never" };
}

/** The nearest test that loads the mutant's file, as an example of the project's style. */
async function readTestOf({ file }: Mutant, context: GateContext): Promise<string> {
  const graph = await loadImportGraph(context.head, context);
  const test = [...graph.dependentsOf([file])].find((path) => roleOf(path) === "test");
  return (test && (await context.head.read(test))) ?? "";
}
