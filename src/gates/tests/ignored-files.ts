// The copy starts without the files that git ignores. This finds those that the tests need, by running the tests.
import path from "node:path";
import { listSome } from "../../core/text.ts";
import { languageOf } from "../../languages/index.ts";
import { roleOf } from "../../languages/roles.ts";
import { filesBelow, textOf } from "../../platform/files.ts";
import { isWithin } from "../../platform/folders.ts";
import { noticesCanary } from "../../testing/canary.ts";
import { hasFailed, hasRun, type TestResult, type TestSelection } from "../../testing/runners/runner.ts";
import { describeSuite, isComplete, type Suite, type SuiteRun } from "../../testing/suites/suite.ts";
import type { GateInput } from "../gate.ts";
import { failedIn, normalizedMessage, resultsOf } from "./classify.ts";
import { changedSourcesOf } from "./scope.ts";
import type { FailedRun } from "./triage.ts";

export interface NeededFiles {
  /** The ignored files and folders without which tests fail. */
  needed: string[];
  /** Those of them that hold source code which only the change needs. */
  uncommitted: string[];
  /** The failures that they put right, or that get further with them. */
  affected: TestResult[];
}

const PASSED = "\0passed";
const MOST_TRIALS = 12;
const MADE_BY_TOOLS = /(^|[/._-])(gen|generated|__generated__|dist|build|out|target)([/._-]|$)/;

/** Undefined if the ignored files make no difference to these failures. `files` are the test files to try them on. */
export async function findNeededFiles(
  trial: FailedRun,
  files: readonly string[] | undefined,
  gate: GateInput,
): Promise<NeededFiles | undefined> {
  const { suite, failures } = trial;
  const { change, context } = gate;
  const { entries } = await context.tests.missingIgnored(change.tree, suite);
  if (entries.length === 0) return undefined;
  const known = await context.tests.ignoredFiles();
  const outcomesWith = async (added: readonly string[]): Promise<string[]> => {
    const describe = (command: string): string =>
      `trying ${command} with ${listSome(added) || "no ignored file"}`;
    const request = { tree: change.tree, suite, select: { files }, fresh: true, describe };
    const run = await context.tests.run({ ...request, ignoredFiles: [...known, ...added] });
    return failures.map((failure) => outcomeOf(failure, run));
  };
  const before = failures.map((failure) => outcomeOf(failure, trial.run));
  const withAll = await outcomesWith(entries);
  if (String(withAll) === String(before)) return undefined;
  // An outcome that varies by itself says nothing about the files.
  const withNone = await outcomesWith([]);
  const isAffected = (_: unknown, at: number): boolean =>
    withAll[at] !== withNone[at] && (withNone[at] === before[at] || withAll[at] === PASSED);
  const affected = failures.filter(isAffected);
  if (affected.length === 0) return undefined;

  const isEnough = async (added: readonly string[]): Promise<boolean> =>
    String((await outcomesWith(added)).filter(isAffected)) === String(withAll.filter(isAffected));
  const complaints = failures.map(({ message }) => message).join("\n");
  const named = entries.filter((entry) => complaints.includes(path.basename(entry)));
  const isNamedEnough = named.length > 0 && named.length < entries.length && (await isEnough(named));
  const needed = await fewestOf(isNamedEnough ? named : entries, isEnough);
  return { needed, affected, uncommitted: await newSourceAmong(needed, trial, gate) };
}

/** A test that gets past a missing file may fail further on, and that failure is its real result. */
function outcomeOf(failure: TestResult, run: SuiteRun): string {
  const result = isComplete(run) ? resultsOf(run).find(({ id }) => id === failure.id) : failure;
  // Times, ports and the like differ from run to run.
  return result && hasFailed(result) ? normalizedMessage(result).replace(/[\d.]+/g, "0") : PASSED;
}

/** Drops halves, then quarters and so on, for as long as the rest is enough. */
async function fewestOf(
  entries: readonly string[],
  isEnough: (entries: string[]) => Promise<boolean>,
): Promise<string[]> {
  let kept = [...entries];
  const parts = [kept];
  let trials = 0;
  for (const part of parts) {
    const rest = kept.filter((entry) => !part.includes(entry));
    if (rest.length > 0 && trials++ < MOST_TRIALS && (await isEnough(rest))) kept = rest;
    else if (part.length > 1) parts.push(part.slice(0, part.length >> 1), part.slice(part.length >> 1));
  }
  return kept;
}

/** The entries that hold source which someone wrote, and without which the base's tests do just as well. */
async function newSourceAmong(
  needed: readonly string[],
  { suite, baseSuite }: FailedRun,
  { change, context }: GateInput,
): Promise<string[]> {
  const outputs = suite.builds?.flatMap((build) => build.outputs) ?? [];
  const written = needed.filter(
    (entry) =>
      !MADE_BY_TOOLS.test(entry) &&
      !outputs.some((output) => isWithin(output, entry)) &&
      codeIn(entry, context.repository.root).some((file) =>
        ["source", "test"].includes(roleOf(file, textOf(path.join(context.repository.root, file)))),
      ),
  );
  if (!baseSuite || written.length === 0) return written;
  const all = [...(await context.tests.ignoredFiles()), ...needed];
  const failuresWith = async (ignoredFiles: readonly string[]): Promise<number> => {
    const describe = (command: string): string => `running ${command} without the change`;
    return failedIn(await context.tests.run({ tree: change.base, suite: baseSuite, ignoredFiles, describe }))
      .size;
  };
  const uncommitted: string[] = [];
  for (const entry of written) {
    const without = await failuresWith(all.filter((other) => other !== entry));
    if (without === 0 || without <= (await failuresWith(all))) uncommitted.push(entry);
  }
  return uncommitted;
}

function codeIn(entry: string, root: string): string[] {
  return filesBelow(path.resolve(root, entry))
    .map((file) => path.relative(root, file))
    .filter((file) => languageOf(file));
}

/** Ignored code, or an installed snapshot of the project, may be loaded in place of the change. A canary tells. */
export async function findStandIn(
  suite: Suite,
  run: SuiteRun,
  select: TestSelection,
  gate: GateInput,
): Promise<string[]> {
  const { change, context } = gate;
  const standIns = [
    ...(run.ignoredFiles ?? []).filter((entry) => codeIn(entry, context.repository.root).length > 0),
    ...(run.metInstalledSnapshot ? ["the installed version of the project"] : []),
  ];
  const sources = changedSourcesOf(suite, change)
    .filter(({ before }) => before)
    .map((file) => file.path);
  if (standIns.length === 0 || sources.length === 0 || !(run.byExitCode || run.tests.some(hasRun))) return [];

  await using session = await context.tests.open(change.tree, suite);
  context.progress(`running ${session.command} on broken source, as a control`);
  const isGreen = !run.crashed && !run.tests.some(hasFailed);
  const isNoticed = await noticesCanary(
    await context.head.readAll(sources),
    async (edits) => {
      await session.edit(edits);
      return session.run({
        select: { ...select, bail: isGreen },
        timeoutMs: context.config.test.timeout * 1000,
      });
    },
    isGreen ? undefined : run,
  );
  if (isNoticed) return [];
  return [
    `${describeSuite(suite)} never loads ${listSome(sources)}, and may test ${listSome(standIns)} in its place. ` +
      "Make the test command build from the source, or load it.",
  ];
}
