// Records the calls that the tests make to the changed code, and makes them and their neighbours on both sides.
import { claimOf } from "../../core/behaviour/claim.ts";
import { type Difference, isClearEnough, isRecorded } from "../../core/behaviour/difference.ts";
import type { Start } from "../../core/behaviour/neighbourhood.ts";
import type { Recording, Value } from "../../core/behaviour/value.ts";
import type { Change } from "../../core/change.ts";
import { spread } from "../../core/lists.ts";
import { linesOf } from "../../core/text.ts";
import { endLineOf, lineOf } from "../../languages/nodes.ts";
import type { Entry, Guesser, GuessRequest } from "../../testing/calls/backend.ts";
import { CallSession, type Version } from "../../testing/calls/call-session.ts";
import { type EntryGroup, groupEntries } from "../../testing/calls/groups.ts";
import { definitionsFor, type EditedLines, rulesFor } from "../../testing/calls/hints.ts";
import { type Place, Probes } from "../../testing/calls/probes.ts";
import { recordCalls, UNTESTED } from "../../testing/calls/record.ts";
import { compareVersions, type Subject, startsFor } from "../../testing/calls/search.ts";
import type { Comparisons, EntryComparison } from "../../testing/calls/trials.ts";
import { isSameSuite } from "../../testing/suites/suite.ts";
import { type ChangedCode, entriesOf, parametersOf, type Target } from "../changed-code.ts";
import type { GateInput } from "../gate.ts";

export interface EntryResult extends EntryComparison {
  /** A test calls it itself, and not only through other code. */
  isTested: boolean;
}

/** The changed functions share so many of the tests' calls that only lead to them. */
const MOST_INDIRECT = 800;

type IsShown = (seen: readonly Difference[]) => boolean;
type Recordings = ReadonlyMap<Entry, Recording>;

const notCompared = (whyNot: string): EntryResult => ({
  compared: 0,
  variety: 0,
  refusals: [],
  seen: [],
  confirmed: [],
  whyNot,
  isTested: false,
});

/**
 * The result for each entry that both sides have, and for each new one that differs from what it overrides.
 * `onRecorded` is called when only the last search is left, which runs no test.
 */
export async function compareCalls(
  code: ChangedCode,
  gate: GateInput,
  onRecorded: () => Promise<void>,
): Promise<Map<Entry, EntryResult>> {
  const entries = [...new Set(code.targets.flatMap(entriesOf))];
  const { groups, refused } = await groupEntries(entries, gate.context);
  const results = new Map([...refused].map(([entry, reason]) => [entry, notCompared(reason)]));
  const callable = groups.filter((one) => entriesToCall(one, code, gate.change).length > 0);
  for (const group of callable) {
    const compared = await compareGroup(
      group,
      code,
      gate,
      group === callable.at(-1) ? onRecorded : undefined,
    );
    for (const [entry, result] of compared) results.set(entry, result);
  }
  return new Map(
    [...results].filter(([entry, { confirmed }]) => code.formerOf(entry) || confirmed.length > 0),
  );
}

function entriesToCall({ entries }: EntryGroup, code: ChangedCode, { intent }: Change): Entry[] {
  return entries.filter(
    (entry) => code.formerOf(entry) || (claimOf(intent) !== "keeps" && code.mayOverride(entry)),
  );
}

async function compareGroup(
  group: EntryGroup,
  code: ChangedCode,
  { change, context }: GateInput,
  onRecorded?: () => Promise<void>,
): Promise<Map<Entry, EntryResult>> {
  const { backend } = group;
  const entries = entriesToCall(group, code, change);
  const suite = (await context.tests.suites(context.base.id)).find((one) => isSameSuite(one, group.suite));
  const former = {
    backend,
    suite: suite ?? group.suite,
    entries: entries.map((one) => code.formerOf(one) ?? one),
  };
  await using base = await CallSession.open(former, context.base, context);
  // The old code is built while the tests run and the new code is built.
  const building = base.version(new Map(), context.head);
  const settled = Promise.allSettled([building]);
  await using _afterBuilding = { [Symbol.asyncDispose]: async () => void (await settled) };
  // New functions are recorded too, which spares the mutation gate a run.
  const recordings = await recordCalls(group, context);

  const probes = new Probes(
    code.targets.flatMap(placesOf).filter(({ entry }) => group.entries.includes(entry)),
  );
  const definitions = await definitionsFor(
    code.targets.map(({ file }) => file),
    context,
  );
  const results = new Map<Entry, EntryResult>();
  const subjects: Subject[] = [];
  const keeps = claimOf(change.intent) === "keeps";
  for (const [entry, recording] of recordings) {
    const all = code.formerOf(entry) ? startsFor(entry, recording, backend) : [];
    const [now = [], before = now] = [entry, code.formerOf(entry) ?? entry].map(parametersOf);
    const starts = entry.isIndirect
      ? spread(all, MOST_INDIRECT / entries.filter(({ isIndirect }) => isIndirect).length)
      : all.filter(({ call }) => meansTheSame(call, now, before));
    // A refactoring promises nothing of inputs that nobody gives.
    const guesser = keeps ? undefined : backend.guesserFor?.(guessRequestOf(entry, code, recordings));
    if (starts.length === 0) {
      results.set(entry, notCompared(all.length > 0 ? "its parameters changed" : recording.whyNone));
      const guessed =
        guesser && entries.includes(entry) ? guessedStarts(entry, guesser, code, recordings) : [];
      const shared = guessed.filter((call) => entry.isIndirect || meansTheSame(call, now, before));
      starts.push(...shared.map((call): Start => ({ call, origin: "signature" })));
    }
    if (!keeps) starts.push(...withNewArguments(entry, all, now, before));
    if (starts.length === 0) continue;
    subjects.push({
      entry,
      starts,
      rules: {
        ...(await rulesFor(editOf(entry, code), { backend, definitions, probes })),
        guess: guesser?.guess,
      },
    });
  }
  if (subjects.length === 0) return results;

  context.progress("calling the old and the new code");
  await using head = await CallSession.open({ ...group, entries }, context.head, context);
  await onRecorded?.();
  const after = await head.version(probes.edits(), context.base);
  const old = await building;
  const before: Version = (calls) => old(calls.map(code.onBase));
  // Under the claim, a recorded call weighs more than any invented one.
  const isShown: IsShown = keeps ? (seen) => seen.some(isRecorded) : isClearEnough;
  const comparisons = await compareVersions({
    backend,
    subjects,
    probed: { before, after },
    unprobed: async () => ({ before, after: await head.version(new Map(), context.base) }),
    isOpen: (entry, found) =>
      targetsOf(entry, code).some((target) => !isSettled(target, found, recordings, isShown)),
  });
  for (const [entry, comparison] of comparisons) {
    // An entry that had only guesses stays not compared, unless they show a difference.
    if (results.has(entry) && comparison.confirmed.length === 0) continue;
    const { calls = [], whyNone } = recordings.get(entry) ?? {};
    // Calls made up from a signature cannot stand in for real ones that were lost.
    const wereLost = calls.length + comparison.seen.length === 0 && whyNone !== UNTESTED;
    const whyNot = comparison.whyNot ?? (wereLost ? whyNone : undefined);
    results.set(entry, { ...comparison, whyNot, isTested: isTested(entry, recordings) });
  }
  return results;
}

function targetsOf(entry: Entry, { targets }: ChangedCode): Target[] {
  return targets.filter((target) => entriesOf(target).includes(entry));
}

/** For a new method that may override another, and for the public ways to changed code that has no recorded call. */
function guessedStarts(entry: Entry, guesser: Guesser, code: ChangedCode, recordings: Recordings): Value[] {
  if (entry.isIndirect) {
    const isReached = (target: Target): boolean => entriesOf(target).some((one) => isTested(one, recordings));
    return targetsOf(entry, code).every(isReached) ? [] : (recordings.get(entry)?.others ?? []);
  }
  if (/^_(?!_\w+__$)/.test(entry.definition.name)) return [];
  const callsOf = (one: Entry): Value[] => recordings.get(one)?.calls.map(({ call }) => call) ?? [];
  if (code.mayOverride(entry)) return callsOf(entry).length > 0 ? callsOf(entry) : guesser.starts();
  return targetsOf(entry, code).some(({ own }) => own && callsOf(own).length === 0) ? guesser.starts() : [];
}

function guessRequestOf(entry: Entry, code: ChangedCode, recordings: Recordings): GuessRequest {
  const targets = targetsOf(entry, code);
  const changed = targets.flatMap(({ own }) => own ?? []);
  return {
    entry,
    changed,
    removed: targets.map(({ removed }) => removed).join("\n"),
    added: targets.map(({ added }) => added).join("\n"),
    nearby: [...recordings.keys()],
    objects: [...new Set([entry, ...changed])].flatMap((one) => recordings.get(one)?.objects ?? []),
  };
}

function isTested(entry: Entry, recordings: Recordings): boolean {
  return recordings.get(entry)?.calls.some(({ origin }) => origin === "test") ?? false;
}

/** Whether a change has been shown as well as it can be, by a function that the tests call if there is one. */
function isSettled(target: Target, found: Comparisons, recordings: Recordings, isShown: IsShown): boolean {
  const tested = entriesOf(target).filter((entry) => isTested(entry, recordings));
  return (tested.length > 0 ? tested : entriesOf(target)).some((entry) =>
    isShown(found.get(entry)?.seen ?? []),
  );
}

/** The changed lines of a function. A constant takes effect on the lines that name it. */
function placesOf({ own, lines, name, callers }: Target): Place[] {
  if (own) return [{ entry: own, lines }];
  return callers.flatMap((entry) => {
    const { node } = entry.definition;
    const naming = linesOf(entry.parsed.text)
      .slice(lineOf(node) - 1, endLineOf(node))
      .flatMap((text, at) => (text.includes(name) ? lineOf(node) + at : []));
    return naming.length > 0 ? { entry, lines: naming } : [];
  });
}

function editOf(entry: Entry, code: ChangedCode): EditedLines {
  const targets = targetsOf(entry, code);
  const around = [...targets.map(({ own }) => own), entry, code.formerOf(entry)];
  return {
    removed: targets.map((target) => target.removed).join("\n"),
    added: targets.map((target) => target.added).join("\n"),
    around: around.map((one) => one?.definition.node.text()).join("\n"),
    places: targets.flatMap(placesOf),
  };
}

/** Whether each argument of a call goes to the same parameter on both sides. A parameter may have been renamed. */
function meansTheSame(call: Value, now: readonly string[], old: readonly string[]): boolean {
  if (call.kind !== "call" || now.join() === old.join()) return true;
  const first = Number(/^(self|cls)$/.test(now[0] ?? ""));
  const isInPlace = (at: number): boolean =>
    now[at] === old[at] || (now.length === old.length && !old.includes(now[at] ?? ""));
  const isShared = (name: string): boolean => now.includes(name) === old.includes(name);
  const wasDropped = old.length > now.length;
  return (
    !wasDropped &&
    call.args.every((_, at) => isInPlace(first + at)) &&
    (call.named ?? []).every(([name]) => isShared(name))
  );
}

/** The calls that give a parameter which the change adds at the end. In JavaScript, the old code simply ignores it. */
function withNewArguments(
  entry: Entry,
  all: readonly Start[],
  now: readonly string[],
  old: readonly string[],
): Start[] {
  if (entry.parsed.language.family !== "javascript" || old.some((name, at) => now[at] !== name)) return [];
  return all.flatMap(({ call }) => (meansTheSame(call, now, old) ? [] : { call, origin: "signature" }));
}
