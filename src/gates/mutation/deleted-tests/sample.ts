// Chooses the few mutants that are likeliest to show that a deleted test is missed.
import { distinctBy, groupBy } from "../../../core/lists.ts";
import type { Mutant } from "../../../core/mutation/mutant.ts";
import { count } from "../../../core/text.ts";
import { functionsOf } from "../../../languages/functions.ts";
import { endLineOf, lineOf } from "../../../languages/nodes.ts";
import type { TestCoverage } from "../strategy.ts";
import type { Candidates } from "./candidates.ts";
import { type Deletion, mayHold } from "./deletion.ts";

const SAMPLE_SIZE = { least: 24, perTest: 8, most: 64 };

export interface Sample {
  mutants: Mutant[];
  /** Why these could show a loss, but could not show that there is none. */
  doubt?: string;
}

/** What the restored files reach, and what the whole suite reaches without the deleted tests. */
export interface Survey {
  before: readonly TestCoverage[];
  after: readonly TestCoverage[];
}

type Hits = ReadonlyMap<number, number>;

/** Each deleted test in turn gives the mutant that the remaining tests reach least, compared with itself. */
export function sampleByCoverage(
  deletion: Deletion,
  { before, after }: Survey,
  candidates: Candidates,
): Sample {
  const keyOf = ({ file, name }: TestCoverage): string => JSON.stringify([file, name]);
  const own = before.filter(({ file }) => mayHold(deletion, file));
  const isByFile = own.some(({ name }) => name === undefined);
  // The hits of a file's new tests would cancel those of its deleted ones.
  const isBlurred = isByFile && deletion.hasGained;
  const kept = groupBy(isBlurred ? [] : after, keyOf);
  const remaining = totalOf(after);
  const all = [...groupBy(own, keyOf)];
  // A deleted test may share its name, or its file, with one that remains. Then only the hits tell.
  const gone = all.filter(([key]) => !kept.has(key));
  const rankings = (gone.length < deletion.deleted.length ? all : gone)
    .map(([key, tests]) => {
      const [old, now] = [totalOf(tests), totalOf(kept.get(key) ?? [])];
      const lostHits = ({ id }: Mutant): number => (old.get(id) ?? 0) - (now.get(id) ?? 0);
      const backing = (mutant: Mutant): number => (remaining.get(mutant.id) ?? 0) / lostHits(mutant);
      return candidates.mutants
        .filter((mutant) => lostHits(mutant) > 0)
        .sort((a, b) => backing(a) - backing(b));
    })
    .filter(({ length }) => length > 0);

  const reached = inTurns(rankings);
  const size = sizeFor(deletion);
  const abandoned = reached.filter(({ id }) => !remaining.has(id));
  const [first] = abandoned;
  if (first)
    return {
      mutants: abandoned.slice(0, size),
      doubt: `no test runs the code at ${first.file}:${first.line} now`,
    };
  if (rankings.length < (isByFile ? 1 : deletion.deleted.length)) {
    return {
      mutants: reached.slice(0, size),
      doubt: "a deleted test was not seen to run any code that can be mutated",
    };
  }
  const pool = inTurns(rankings.map((ranking) => withConstants(ranking, candidates)));
  const isThin = isBlurred || deletion.deleted.length * SAMPLE_SIZE.perTest > size;
  return { mutants: pool.slice(0, size), doubt: isThin ? whyTooFew(pool, size) : undefined };
}

/** Without coverage, a test is taken to reach the functions that it names, those that they name, and so on. */
export function sampleByNames(deletion: Deletion, candidates: Candidates): Sample {
  const functions = groupBy(
    [...candidates.sources].flatMap(([file, parsed]) =>
      functionsOf(parsed).map((one) => ({ file, definition: one })),
    ),
    ({ definition }) => definition.name,
  );
  const byFile = groupBy(candidates.mutants, ({ file }) => file);
  const rankings = deletion.deleted.map(({ node }) => {
    const names = new Set(wordsIn(node.text()));
    const reached: Mutant[] = [];
    for (const name of names) {
      for (const { file, definition } of functions.get(name) ?? []) {
        reached.push(
          ...(byFile.get(file) ?? []).filter(
            ({ line }) => definition.line <= line && line <= definition.endLine,
          ),
        );
        for (const word of wordsIn(definition.node.text())) names.add(word);
      }
    }
    return withConstants(reached, candidates);
  });
  const pool = inTurns(rankings);
  const size = sizeFor(deletion);
  const isUnseen = rankings.some(({ length }) => length === 0);
  const doubt = isUnseen ? "a deleted test names no function that can be mutated" : whyTooFew(pool, size);
  return { mutants: pool.slice(0, size), doubt };
}

function sizeFor({ deleted }: Deletion): number {
  const { least, perTest, most } = SAMPLE_SIZE;
  return Math.min(most, Math.max(least, deleted.length * perTest));
}

function whyTooFew({ length }: readonly Mutant[], size: number): string | undefined {
  return length > size
    ? `${size} of ${count(length, "mutant")} showed no loss, which is too few to rule one out`
    : undefined;
}

/** A pattern or a table runs as its file loads, so its mutants follow the first line that uses it. */
function withConstants(ranking: readonly Mutant[], { mutants, sources }: Candidates): Mutant[] {
  const users = groupBy(ranking, ({ file }) => file);
  const followers = new Map<Mutant, Mutant[]>();
  for (const [file, own] of users) {
    const parsed = sources.get(file);
    if (!parsed) continue;
    const lines = parsed.text.split("\n");
    const isInFunction = (at: number): boolean =>
      functionsOf(parsed).some(({ line, endLine }) => line <= at && at <= endLine);
    const atLoad = mutants.filter((mutant) => mutant.file === file && !isInFunction(mutant.line));
    for (const statement of parsed.root.namedChildren()) {
      const name = /^[\w\s()]*?([\w$]+)\s*(:[^=\n]+)?=/.exec(lines[lineOf(statement) - 1] ?? "")?.[1];
      const user = name && own.find(({ line }) => wordsIn(lines[line - 1] ?? "").includes(name));
      if (!user) continue;
      const within = atLoad.filter(({ line }) => lineOf(statement) <= line && line <= endLineOf(statement));
      followers.set(user, [...(followers.get(user) ?? []), ...within]);
    }
  }
  return [...new Set(ranking.flatMap((mutant) => [mutant, ...(followers.get(mutant) ?? [])]))];
}

/** The first of each list, then the second of each, and so on, with no mutant twice. */
function inTurns(lists: readonly (readonly Mutant[])[]): Mutant[] {
  const placed = lists.flatMap((list) => list.map((mutant, place) => ({ mutant, place })));
  return distinctBy(
    placed.sort((a, b) => a.place - b.place).map(({ mutant }) => mutant),
    ({ id }) => id,
  );
}

function totalOf(tests: readonly TestCoverage[]): Hits {
  const total = new Map<number, number>();
  for (const { hits } of tests) {
    for (const [id, times] of Object.entries(hits))
      total.set(Number(id), (total.get(Number(id)) ?? 0) + times);
  }
  return total;
}

function wordsIn(code: string): string[] {
  return code.match(/[\w$]+/g) ?? [];
}
