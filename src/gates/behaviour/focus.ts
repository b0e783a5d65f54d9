// A changed line in a rare branch is reached by few of the first calls. A canary there shows which, and the search
// goes on from those alone.
import type { Candidate } from "../../core/behaviour/neighbours.ts";
import { linesOf } from "../../core/text.ts";
import type { Entry } from "../../testing/calls/backend.ts";
import type { CallSession, EntryComparison } from "../../testing/calls/search.ts";
import { withCanaryAt } from "../../testing/canary.ts";
import { entriesOf, type Target } from "./changed-code.ts";

/** The others would have to be compiled twice more. */
const INTERPRETED = ["javascript", "python"];
/** Where more of the calls reach the line, the first search was already about it. */
const LARGEST_SHARE = 0.3;

/** For one changed function that showed no difference, the calls that reach its most deeply nested edit. */
export async function findReachingCalls(
  targets: readonly Target[],
  candidates: ReadonlyMap<Entry, readonly Candidate[]>,
  results: ReadonlyMap<Entry, EntryComparison>,
  head: CallSession,
): Promise<Map<Entry, Candidate[]>> {
  const isQuiet = (target: Target): boolean => {
    const own = entriesOf(target).flatMap((entry) => results.get(entry) ?? []);
    return own.some(({ compared }) => compared > 0) && own.every(({ seen }) => seen.length === 0);
  };
  const [deepest] = targets
    .filter(isQuiet)
    .flatMap(nestedLinesOf)
    .sort((a, b) => b.depth - a.depth);
  const text = deepest && withCanaryAt(deepest.own.file, deepest.own.parsed.text, deepest.line);
  if (!deepest || !text) return new Map();

  const trials = entriesOf(deepest.target).flatMap((entry) =>
    (candidates.get(entry) ?? []).map((candidate) => ({ entry, candidate })),
  );
  const withCanary = await head.version(new Map([[deepest.own.file, text]]));
  const outcomes = await withCanary(trials.map(({ candidate }) => candidate.call));
  const reaching = trials.filter(
    (_, at) => outcomes[at]?.kind === "threw" && outcomes[at].text.includes("canary"),
  );
  const found = new Map<Entry, Candidate[]>();
  if (reaching.length > trials.length * LARGEST_SHARE) return found;
  for (const { entry, candidate } of reaching) found.set(entry, [...(found.get(entry) ?? []), candidate]);
  return found;
}

/** The changed lines that lie deeper than the statements of the function's own body. */
function nestedLinesOf(target: Target): { target: Target; own: Entry; line: number; depth: number }[] {
  const { own, lines } = target;
  if (!own || !INTERPRETED.includes(own.parsed.language.family)) return [];
  const source = linesOf(own.parsed.text);
  const indentOf = (line: number): number => Math.max(0, source[line - 1]?.search(/\S/) ?? 0);
  const top = indentOf((own.definition.body?.namedChildren()[0]?.range().start.line ?? 0) + 1);
  return lines
    .map((line) => ({ target, own, line, depth: indentOf(line) - top }))
    .filter(({ depth }) => depth > 0);
}
