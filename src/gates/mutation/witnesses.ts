// Looks for the call that would kill each surviving mutant, by the search that the behaviour gate makes.
import { byClarity, witnessOf } from "../../core/behaviour/difference.ts";
import type { Candidate } from "../../core/behaviour/neighbours.ts";
import type { Outcome, Recording, Value } from "../../core/behaviour/value.ts";
import type { Observation } from "../../core/finding.ts";
import { applyMutant, type Mutant } from "../../core/mutation/mutant.ts";
import { count } from "../../core/text.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { roleOf } from "../../languages/roles.ts";
import type { Entry } from "../../testing/calls/backend.ts";
import { constantsIn } from "../../testing/calls/constants.ts";
import { CallGraph, holdsLine } from "../../testing/calls/entries.ts";
import { type EntryGroup, groupEntries } from "../../testing/calls/groups.ts";
import { recordCalls } from "../../testing/calls/record.ts";
import {
  CallSession,
  candidatesFor,
  compareVersions,
  type EntryComparison,
  rulesFor,
} from "../../testing/calls/search.ts";
import type { GateContext } from "../gate.ts";
import type { MutantQueue } from "./mutant-queue.ts";

const MOST_MUTANTS = 30;
/** No further mutant is begun after this long. */
const BUDGET_MS = 15_000;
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
  const candidates = planCalls(group, recordings, suspects);
  const evidence = new Map<Mutant, MutantEvidence>();
  if (candidates.size === 0) return evidence;
  context.progress("looking for calls that would kill the surviving mutants");
  const deadline = performance.now() + BUDGET_MS;
  await using real = await CallSession.open(group, context.head, context);
  await using broken = await CallSession.open(group, context.head, context);
  const original = await real.version();
  // The first pass over the real code is the same for every mutant of a function.
  const known = new Map<Value, Outcome>();
  for (const suspect of suspects) {
    if (performance.now() > deadline) break;
    const { mutant, entries } = suspect;
    const own = new Map([...candidates].filter(([entry]) => entries.includes(entry)));
    if (own.size === 0) continue;
    const after = await broken.version(
      new Map([[mutant.file, applyMutant(texts.get(mutant.file) ?? "", mutant)]]),
    );
    let isFirstPass = true;
    const before = async (calls: readonly Value[]): Promise<Outcome[]> => {
      if (!isFirstPass) return original(calls);
      isFirstPass = false;
      const fresh = calls.filter((call) => !known.has(call));
      for (const [at, outcome] of (await original(fresh)).entries()) known.set(fresh[at] as Value, outcome);
      return calls.map((call) => known.get(call) as Outcome);
    };
    const results = await compareVersions({ before, after }, own, group.backend);
    evidence.set(mutant, await weigh(suspect, results, { group, recordings }, context));
  }
  return evidence;
}

function planCalls(
  { backend }: EntryGroup,
  recordings: ReadonlyMap<Entry, Recording>,
  suspects: readonly Suspect[],
): Map<Entry, Candidate[]> {
  const called = Math.max(1, [...recordings.values()].filter(({ calls }) => calls.length > 0).length);
  const planned = [...recordings].map(([entry, recording]): [Entry, Candidate[]] => {
    const own = suspects.filter(({ entries }) => entries.includes(entry));
    const touched = constantsIn(own.map(({ mutant }) => mutant.original).join("\n"));
    const around = [entry, ...own.flatMap((suspect) => suspect.own ?? [])];
    const nearby = constantsIn(around.map(({ definition }) => definition.node.text()).join("\n"));
    return [entry, candidatesFor(backend, entry, recording, rulesFor(backend, touched, nearby), called)];
  });
  return new Map(planned.filter(([, calls]) => calls.length > 0));
}

async function weigh(
  { mutant, own, isCovered }: Suspect,
  results: ReadonlyMap<Entry, EntryComparison>,
  { group, recordings }: { group: EntryGroup; recordings: ReadonlyMap<Entry, Recording> },
  context: GateContext,
): Promise<MutantEvidence> {
  // A test can only be written for a function that it can reach.
  const isTested = (entry: Entry): boolean =>
    recordings.get(entry)?.calls.some(({ origin }) => origin === "test") ?? false;
  const [difference] = [isTested, ({ definition }: Entry): boolean => definition.isPublic].flatMap((isOpen) =>
    [...results].flatMap(([entry, { confirmed }]) => (isOpen(entry) ? confirmed : [])).sort(byClarity),
  );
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
  const isRealSearch = direct && !direct.whyNot && direct.compared >= REAL_SEARCH && direct.variety > 1;
  if (!isRealSearch || [...results.values()].some(({ seen }) => seen.length > 0)) return {};
  const suggestion = `${count(direct.compared, "call")} could not tell it from the real code, so it may be equivalent. If it is not: ${mutant.missingTest}`;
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
