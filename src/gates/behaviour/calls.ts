// Records the calls that the tests make to the changed code, and makes them and their neighbours on both sides.
import { type Candidate, furtherNeighbours, type NeighbourRules } from "../../core/behaviour/neighbours.ts";
import type { Recording, Value } from "../../core/behaviour/value.ts";
import { type Change, type Hunk, linesIn } from "../../core/change.ts";
import type { CallBackend, Entry } from "../../testing/calls/backend.ts";
import { constantsBetween, constantsIn } from "../../testing/calls/constants.ts";
import { type EntryGroup, groupEntries } from "../../testing/calls/groups.ts";
import { recordCalls, UNTESTED } from "../../testing/calls/record.ts";
import {
  CallSession,
  candidatesFor,
  compareVersions,
  type EntryComparison,
  rulesFor,
} from "../../testing/calls/search.ts";
import { isSameSuite } from "../../testing/suites/suite.ts";
import type { GateInput } from "../gate.ts";
import { type ChangedCode, entriesOf, parametersOf, type Target } from "./changed-code.ts";
import { findReachingCalls } from "./focus.ts";

export interface EntryResult extends EntryComparison {
  /** A test calls it itself, and not only through other code. */
  isTested: boolean;
}

const FURTHER_CALLS = 3000;

const notCompared = (whyNot: string): EntryResult => ({
  compared: 0,
  variety: 0,
  seen: [],
  confirmed: [],
  whyNot,
  isTested: false,
});

/** The result for each entry that both sides have. */
export async function compareCalls(code: ChangedCode, gate: GateInput): Promise<Map<Entry, EntryResult>> {
  const entries = [...new Set(code.targets.flatMap(entriesOf))];
  const { groups, refused } = await groupEntries(entries, gate.context);
  const results = new Map([...refused].map(([entry, reason]) => [entry, notCompared(reason)]));
  for (const group of groups.filter((one) => one.entries.some(code.formerOf))) {
    // New functions are recorded too, which spares the mutation gate a run.
    const recordings = await recordCalls(group, gate.context, changedLinesOf(gate.change));
    const candidates = new Map<Entry, Candidate[]>();
    for (const [entry, recording] of recordings) {
      const found = planCalls(entry, recording, group, code, recordings);
      if (typeof found === "string") results.set(entry, notCompared(found));
      else candidates.set(entry, found);
    }
    for (const [entry, comparison] of await compareGroup(group, candidates, code, gate)) {
      const { calls = [], whyNone } = recordings.get(entry) ?? {};
      // Calls made up from a signature cannot stand in for real ones that were lost.
      const wereLost = calls.length + comparison.seen.length === 0 && whyNone !== UNTESTED;
      const whyNot = comparison.whyNot ?? (wereLost ? whyNone : undefined);
      results.set(entry, { ...comparison, whyNot, isTested: calls.some(({ origin }) => origin === "test") });
    }
  }
  return new Map([...results].filter(([entry]) => code.formerOf(entry)));
}

function changedLinesOf({ files }: Change): Map<string, number[]> {
  const linesOf = ({ added }: Hunk): number[] => (added.count > 0 ? linesIn(added) : [added.start]);
  return new Map(files.map(({ path, hunks }) => [path, hunks.flatMap(linesOf)]));
}

/** The calls to make, or why there are none. */
function planCalls(
  entry: Entry,
  recording: Recording,
  { backend }: EntryGroup,
  code: ChangedCode,
  recordings: ReadonlyMap<Entry, Recording>,
): Candidate[] | string {
  const former = code.formerOf(entry);
  if (!former) return "it is new";
  const called = [...recordings.values()].filter(({ calls }) => calls.length > 0).length;
  const all = candidatesFor(backend, entry, recording, rulesOf(entry, backend, code), Math.max(1, called));
  if (all.length === 0) return recording.whyNone;
  const [now, old] = [parametersOf(entry), parametersOf(former)];
  const fitting = all.filter(({ call }) => meansTheSame(call, now, old));
  return fitting.length > 0 ? fitting : "its parameters changed";
}

function rulesOf(entry: Entry, backend: CallBackend, code: ChangedCode): NeighbourRules {
  const targets = code.targets.filter((target) => entriesOf(target).includes(entry));
  const textOf = (part: (target: Target) => string): string => targets.map(part).join("\n");
  const touched = constantsBetween(
    textOf(({ removed }) => removed),
    textOf(({ added }) => added),
  );
  const around = [...targets.map(({ own }) => own), entry, code.formerOf(entry)];
  return rulesFor(backend, touched, constantsIn(around.map((one) => one?.definition.node.text()).join("\n")));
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

async function compareGroup(
  group: EntryGroup,
  candidates: ReadonlyMap<Entry, Candidate[]>,
  code: ChangedCode,
  { context }: GateInput,
): Promise<Map<Entry, EntryComparison>> {
  const entries = [...candidates.keys()];
  if (entries.length === 0) return new Map();
  const suite = (await context.tests.suites(context.base.id)).find((one) => isSameSuite(one, group.suite));
  const former = {
    ...group,
    suite: suite ?? group.suite,
    entries: entries.flatMap((entry) => code.formerOf(entry) ?? []),
  };
  context.progress("calling the old and the new code");
  await using head = await CallSession.open({ ...group, entries }, context.head, context);
  await using base = await CallSession.open(former, context.base, context);
  const [after, old] = await Promise.all([
    head.version(new Map(), context.base),
    base.version(new Map(), context.head),
  ]);
  const before: typeof old = (calls) => old(calls.map(code.onBase));
  const results = await compareVersions({ before, after }, candidates, group.backend);

  const reaching = await findReachingCalls(code.targets, candidates, results, head);
  if (reaching.size === 0) return results;
  const further = [...reaching].map(([entry, promising]): [Entry, Candidate[]] => {
    const rules = rulesOf(entry, group.backend, code);
    return [
      entry,
      furtherNeighbours(candidates.get(entry) ?? [], promising, rules, FURTHER_CALLS / reaching.size),
    ];
  });
  const restored = await head.version(new Map(), context.base);
  for (const [entry, more] of await compareVersions(
    { before, after: restored },
    new Map(further),
    group.backend,
  )) {
    const first = results.get(entry);
    if (first && !more.whyNot) results.set(entry, { ...more, compared: first.compared + more.compared });
  }
  return results;
}
