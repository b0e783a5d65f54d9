// Makes the same calls on two versions of the code, and keeps the differences that repeat.
import { byClarity, type Difference, differ, isSameOutcome } from "../../core/behaviour/difference.ts";
import type { Constants } from "../../core/behaviour/edits.ts";
import { type Candidate, type NeighbourRules, withNeighbours } from "../../core/behaviour/neighbours.ts";
import type { Outcome, Recording, Value } from "../../core/behaviour/value.ts";
import { messageOf } from "../../core/errors.ts";
import { distinctBy, groupBy } from "../../core/lists.ts";
import { clip, squeeze } from "../../core/text.ts";
import type { Tree } from "../../platform/git/tree.ts";
import { confine } from "../../workspace/sandbox/confined-workspace.ts";
import type { FileEdits, TestSession } from "../session.ts";
import type { CallBackend, Entry, Replayer } from "./backend.ts";
import type { CallContext, EntryGroup } from "./groups.ts";
import { replay } from "./replay.ts";

const CALLS_IN_ALL = 6000;
const CALLS_FOR_ONE = { least: 200, most: 2000 };
/** For each pass over the calls, on each side. */
const PASS_MS = 5000;
/** So many of an entry's differences of each kind are tried again. */
const MOST_CONFIRMED = 4;

/** One version of the code, ready to be called. */
export type Version = (calls: readonly Value[]) => Promise<Outcome[]>;

export interface EntryComparison {
  /** How many calls had an outcome on both sides. */
  compared: number;
  /** How many different outcomes the first version gave. */
  variety: number;
  /** Every difference that was seen once, and those of the clearest that were seen again. */
  seen: Difference[];
  confirmed: Difference[];
  /** Why the entry counts as not compared, as in `Outcome`'s `reason`. */
  whyNot?: string;
}

/** A confined copy of one tree. */
export class CallSession implements AsyncDisposable {
  readonly #session: TestSession;
  readonly #group: EntryGroup;
  readonly #tree: Tree;
  readonly #signal: AbortSignal;

  private constructor(session: TestSession, group: EntryGroup, tree: Tree, signal: AbortSignal) {
    this.#session = session;
    this.#group = group;
    this.#tree = tree;
    this.#signal = signal;
  }

  /** The group's entries are those of `tree`. */
  static async open(group: EntryGroup, tree: Tree, context: CallContext): Promise<CallSession> {
    const session = await context.tests.open(tree.id, group.suite);
    const request = { original: context.repository.root, edited: group.entries.map(({ file }) => file) };
    session.workspace = await confine(session.workspace, request).catch(async (error: unknown) => {
      await session[Symbol.asyncDispose]();
      throw error;
    });
    return new CallSession(session, group, tree, context.signal);
  }

  /** The tree under these edits. It takes the place of any earlier version. */
  async version(edits: FileEdits = new Map(), counterpart?: Tree): Promise<Version> {
    const { backend, suite, entries } = this.#group;
    const session = this.#session;
    let replayer: Replayer;
    try {
      replayer = await backend.prepareReplay(
        { session, suite, tree: this.#tree, counterpart, entries },
        edits,
      );
    } catch (error) {
      this.#signal.throwIfAborted();
      const reason = `it could not be built for calling (${clip(squeeze(messageOf(error)), 200)})`;
      return async (calls) => calls.map(() => ({ kind: "skipped", reason }));
    }
    return (calls) => replay(session.workspace, replayer, backend, calls, PASS_MS);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#session[Symbol.asyncDispose]();
  }
}

export function rulesFor(backend: CallBackend, touched: Constants, nearby: Constants): NeighbourRules {
  return {
    touched,
    nearby,
    variantsOf: backend.variantsOf?.bind(backend),
    accepts: backend.accepts?.bind(backend),
  };
}

/** What to call one entry with, when `entries` share the time. */
export function candidatesFor(
  backend: CallBackend,
  entry: Entry,
  { calls }: Recording,
  rules: NeighbourRules,
  entries: number,
): Candidate[] {
  const made = backend
    .callsFromSignature(entry, calls)
    .map((call) => ({ call, origin: "signature" as const }));
  const most = Math.max(
    CALLS_FOR_ONE.least,
    Math.min(CALLS_FOR_ONE.most, calls.length > 0 ? Math.floor(CALLS_IN_ALL / entries) : 0),
  );
  return withNeighbours([...calls, ...made], rules, most);
}

interface Trial {
  entry: Entry;
  candidate: Candidate;
  before?: Outcome;
  after?: Outcome;
}

/** Sets two versions side by side. The entries take turns, so that a slow one cannot use up the others' time. */
export async function compareVersions(
  versions: { before: Version; after: Version },
  candidates: ReadonlyMap<Entry, readonly Candidate[]>,
  { render }: CallBackend,
): Promise<Map<Entry, EntryComparison>> {
  const callBoth = async <T extends Pick<Trial, "candidate">>(
    trials: T[],
  ): Promise<(T & Partial<Trial>)[]> => {
    const calls = trials.map(({ candidate }) => candidate.call);
    if (calls.length === 0) return [];
    const [before, after] = await Promise.all([versions.before(calls), versions.after(calls)]);
    return trials.map((trial, at) => ({ ...trial, before: before[at], after: after[at] }));
  };
  const inTurns = [...candidates]
    .flatMap(([entry, list]) => list.map((candidate, turn) => ({ entry, candidate, turn })))
    .sort((a, b) => a.turn - b.turn);
  const trials = groupBy(await callBoth(inTurns), ({ entry }) => entry);
  const results = new Map([...trials].map(([entry, own]) => [entry, summarise(own, render)]));

  // A fresh process and another order show up a result that rests on the clock or on an earlier call.
  const doubted = [...results.values()].flatMap((result) =>
    clearestOf(result.seen).map((candidate) => ({ result, candidate })),
  );
  for (const { result, candidate, before, after } of await callBoth(doubted.toReversed())) {
    const repeats = isSameOutcome(before, candidate.before) && isSameOutcome(after, candidate.after);
    if (repeats) result.confirmed.unshift(candidate);
  }
  for (const result of results.values()) {
    if (result.seen.length > 0 && result.confirmed.length === 0) result.whyNot = "its results do not repeat";
  }
  return results;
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
