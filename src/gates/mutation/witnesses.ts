// Looks for the call that would kill each surviving mutant, by the search that the behaviour gate makes.
import { witnessOf } from "../../core/behaviour/difference.ts";
import type { Observation } from "../../core/finding.ts";
import type { Mutant } from "../../core/mutation/mutant.ts";
import { count } from "../../core/text.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { roleOf } from "../../languages/roles.ts";
import type { CallBackend } from "../../testing/calls/backend.ts";
import { CallGraph, holdsLine, indirectOf } from "../../testing/calls/entries.ts";
import { groupEntries } from "../../testing/calls/groups.ts";
import type { GateContext } from "../gate.ts";
import type { MutantQueue } from "./mutant-queue.ts";
import { type SearchResult, type Suspect, searchGroup } from "./witness-search.ts";

const MOST_MUTANTS = 30;
/** With fewer calls than this, finding no difference says little. */
const REAL_SEARCH = 100;

/** What the search adds to a mutant's finding. */
export type MutantEvidence = Partial<Pick<Observation, "witness" | "suggestion" | "severity" | "blocks">>;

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
        entries: [own ?? [], await graph.callersOf(unit), (own && indirectOf(own)) ?? []].flat(),
      });
  }
  const { groups } = await groupEntries([...new Set(suspects.flatMap(({ entries }) => entries))], context);
  for (const group of groups) {
    const own = suspects.filter(({ entries }) => entries.some((entry) => group.entries.includes(entry)));
    for (const [suspect, found] of await searchGroup(group, own, texts, context))
      evidence.set(suspect.mutant, await weigh(suspect, found, group.backend, context));
  }
  return evidence;
}

async function weigh(
  { mutant, isCovered }: Suspect,
  { difference, agreeing }: SearchResult,
  backend: CallBackend,
  context: GateContext,
): Promise<MutantEvidence> {
  if (difference) {
    const assertion = backend.assertion(
      difference.call,
      difference.before,
      await readTestOf(mutant, context),
    );
    const suggestion = assertion
      ? `If that result is right, add this to a test: \`${assertion}\``
      : mutant.missingTest;
    return { witness: witnessOf(difference), suggestion };
  }
  if (!isCovered || agreeing < REAL_SEARCH) return {};
  const suggestion = `${count(agreeing, "call")} could not tell it from the real code, so it may be equivalent. If it is not: ${mutant.missingTest}`;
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
