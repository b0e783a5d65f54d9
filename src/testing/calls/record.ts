import fs from "node:fs";
import path from "node:path";
import type { RecordedCall, Recording, Value } from "../../core/behaviour/value.ts";
import { tryParseJson } from "../../core/json.ts";
import { groupBy } from "../../core/lists.ts";
import { byText, linesOf } from "../../core/text.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { filesBelow, textOf } from "../../platform/files.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { SessionRunOptions, TestSession } from "../session.ts";
import { withoutCheckers } from "../suites/checkers.ts";
import type { SuiteRun } from "../suites/suite.ts";
import { listTestFiles } from "../suites/test-files.ts";
import type { Entry } from "./backend.ts";
import type { CallContext, EntryGroup } from "./groups.ts";

/** What was recorded by then is enough to go on with. */
export const LONGEST_RECORDING_MS = 60_000;
const MOST_FILES = 200;

export const UNTESTED = "no test calls it";

type Line =
  RecordedCall | ({ entry: number } & ({ unrecorded: string } | { object: Value } | { other: Value }));

const keyOf = ({ file, definition, isIndirect }: Entry): string =>
  [file, definition.node.range().start.index, isIndirect].join(":");

/**
 * The calls that the head's tests make to each entry of a group. They may hold secrets, so they are shared between
 * the gates of one verdict and never stored.
 */
export async function recordCalls(group: EntryGroup, context: CallContext): Promise<Map<Entry, Recording>> {
  const known = context.tests.recordings;
  const entries = group.entries.filter((entry) => !known.has(keyOf(entry)));
  if (entries.length > 0) {
    const unknown = { ...group, entries };
    const select = { files: await chooseTests(unknown, context), skipsChecks: true, lean: true };
    await using session = await context.tests.open(context.head.id, withoutCheckers(group.suite));
    context.progress("recording the calls that the tests make");
    const limitMs = await context.tests.limitFor({ tree: context.head.id, suite: group.suite, select });
    const timeoutMs = Math.min(limitMs ?? context.config.test.timeout * 1000, LONGEST_RECORDING_MS);
    await runRecording(session, unknown, { select, timeoutMs }, context);
  }
  return new Map(group.entries.map((entry) => [entry, known.get(keyOf(entry)) as Recording]));
}

/** Runs the session's suite on instrumented code, and keeps the calls for `recordCalls`. */
export async function runRecording(
  session: TestSession,
  { backend, suite, entries }: EntryGroup,
  options: SessionRunOptions,
  { head, tests }: CallContext,
): Promise<SuiteRun> {
  const folder = fs.mkdtempSync(path.join(session.workspace.scratch, "recorded-"));
  const { edits, env } = await backend.instrument({ session, suite, tree: head, entries }, folder);
  await session.edit(edits);
  const run = await session.run({ ...options, env });
  const whyNone = whyNoCalls(run);
  const byEntry = groupBy(readLines(folder, session.workspace), ({ entry }) => entry);
  for (const [index, entry] of entries.entries()) {
    const own = byEntry.get(index) ?? [];
    const [refusal = whyNone] = own.flatMap((line) => ("unrecorded" in line ? line.unrecorded : []));
    const calls = own.filter((line) => "call" in line);
    const objects = own.flatMap((line) => ("object" in line ? line.object : []));
    const others = own.flatMap((line) => ("other" in line ? line.other : []));
    tests.recordings.set(keyOf(entry), { calls, objects, others, whyNone: refusal });
  }
  return run;
}

function whyNoCalls({ end, crashed, missing, tests }: SuiteRun): string {
  if (missing) return `its tests need ${missing}, which is not installed`;
  const hasRun = end === "exited" && !crashed && tests.every(({ status }) => status !== "broken");
  return hasRun ? UNTESTED : "the tests did not run to their end while calls were recorded";
}

function readLines(folder: string, { root, scratch }: Workspace): Line[] {
  const texts = filesBelow(folder).flatMap((file) => linesOf(textOf(file) ?? ""));
  // Sorted, because tests that run side by side write in any order.
  return [...new Set(texts)].sort(byText).flatMap((text): Line | Line[] => {
    const line = tryParseJson(text) as Line | undefined;
    // Each side has a copy of its own, so a path into this one would not mean the same on both.
    const hasPath = text.includes(root) || text.includes(scratch);
    if (line && hasPath && ("object" in line || "other" in line)) return [];
    return line && hasPath
      ? { entry: line.entry, unrecorded: "it is given a path within the project" }
      : (line ?? []);
  });
}

/** The test files that can load an entry. Undefined for all of them. */
async function chooseTests(
  { suite, entries }: EntryGroup,
  context: CallContext,
): Promise<string[] | undefined> {
  const [all = [], graph] = await Promise.all([
    listTestFiles(suite, context.head),
    loadImportGraph(context.head, context),
  ]);
  const dependents = graph.possibleDependentsOf(entries.map(({ file }) => file));
  const files = all.filter((file) => dependents.has(file));
  return files.length > 0 && files.length < Math.min(all.length, MOST_FILES) ? files : undefined;
}
