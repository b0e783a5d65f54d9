// Lets the suite's first run record the calls that later gates need, so that they make no run of their own.
import { anyOf } from "../../core/patterns.ts";
import { loadImportGraph } from "../../languages/imports/index.ts";
import { isRaceFlag } from "../../projects/build-flags.ts";
import { type EntryGroup, groupEntries } from "../../testing/calls/groups.ts";
import { LONGEST_RECORDING_MS, runRecording } from "../../testing/calls/record.ts";
import type { TestRequest } from "../../testing/executor.ts";
import { hasRun } from "../../testing/runners/runner.ts";
import { runnerCallIn } from "../../testing/suites/calls.ts";
import { withoutCheckers } from "../../testing/suites/checkers.ts";
import { commandsOf } from "../../testing/suites/commands.ts";
import { hasPassed, isComplete, isSameSuite, type SuiteRun } from "../../testing/suites/suite.ts";
import { entriesOf, findChangedCode } from "../changed-code.ts";
import type { GateContext, GateInput } from "../gate.ts";
import { HAS_THRESHOLD, readSettings } from "./runner-settings.ts";

/** Instrumented code is not checked for types, and its assertions are plain ones, which Python's -O drops. */
const CHECKS_MORE_THAN_TESTS = anyOf(
  /\b(ts-(jest|node|mocha)|typecheck|borp|tap(?!-))\b|"?typescript"?\s*:/,
  /\bPYTHONOPTIMIZE\b|^-OO?$/m,
);
const RUST_LINT_SETTINGS = ["*lib.rs", "*main.rs", "*Cargo.toml", "*.cargo/config*"];

/**
 * Runs a suite on the head. A run of instrumented code stands for the real one only if every test passed. Otherwise
 * the real one is made too, so no failure is ever the recorder's doing.
 */
export async function runFirst(request: TestRequest, gate: GateInput): Promise<SuiteRun> {
  const { tests, config } = gate.context;
  const group = await groupToRecord(request, gate);
  if (group) {
    await using session = await tests.open(request.tree, withoutCheckers(request.suite));
    gate.context.progress(request.describe?.(session.command) ?? `running ${session.command}`);
    const timeoutMs = (await tests.limitFor(request)) ?? config.test.timeout * 1000;
    const select = { ...request.select, skipsChecks: true };
    const recorded = await runRecording(session, group, { select, timeoutMs }, gate.context);
    // The suite may have grown slower. Its real run will tell how much time a recording needs.
    if (recorded.end === "timed-out" && timeoutMs < LONGEST_RECORDING_MS) tests.recordings.clear();
    const isGreen = hasPassed(recorded) && recorded.tests.some(hasRun);
    const run = isGreen && (await withOtherSteps(recorded, request, gate.context));
    if (run) await tests.adopt(request, run, session.workspace);
  }
  return tests.run(request);
}

async function groupToRecord(request: TestRequest, gate: GateInput): Promise<EntryGroup | undefined> {
  const { suite } = request;
  const { context } = gate;
  const isWanted =
    context.before.includes("behaviour") && context.config.profile !== "quick" && !context.isAudit;
  const isPossible = !suite.isVerbatim && commandsOf(suite).some(runnerCallIn);
  if (!isWanted || !isPossible || (await context.tests.recall(request))) return undefined;
  const { targets } = await findChangedCode(gate);
  const { groups } = await groupEntries([...new Set(targets.flatMap(entriesOf))], context);
  // A variant has another script. Its calls would only take the place of those that the plain run has recorded.
  const group = groups.find((one) => isSameSuite(one.suite, suite) && one.suite.script === suite.script);
  return group && !(await mayHideFailure(group, context)) ? group : undefined;
}

/** Whether the suite could pass on instrumented code, and fail on the real code. */
async function mayHideFailure({ suite, entries }: EntryGroup, context: GateContext): Promise<boolean> {
  // Go's recorder takes a lock, and so orders the accesses that the race detector would find unordered.
  if (commandsOf(suite).some((words) => words.some(({ value }) => isRaceFlag(value)))) return true;
  const rustFiles = entries.map(({ file }) => file).filter((file) => file.endsWith(".rs"));
  if (rustFiles.length > 0) {
    // The recorder uses every parameter, so the compiler would no longer find one unused.
    const lints = await context.head.grep(["unused", "warnings"], [...RUST_LINT_SETTINGS, ...rustFiles]);
    return lints.some(({ text }) => !/\ballow\b|^\s*\/\//.test(text));
  }
  const settings = await readSettings(suite, context.head, await loadImportGraph(context.head, context));
  return HAS_THRESHOLD.test(settings) || CHECKS_MORE_THAN_TESTS.test(settings);
}

/** The script's linters and builds must see the real code, so they run apart. Undefined if they need the tests to. */
async function withOtherSteps(
  recorded: SuiteRun,
  { tree, suite }: TestRequest,
  context: GateContext,
): Promise<SuiteRun | undefined> {
  if (commandsOf(suite).every(runnerCallIn)) return recorded;
  const describe = (command: string): string => `running the other steps of ${command}`;
  const rest = await context.tests.run({ tree, suite, select: { files: [] }, describe });
  if (!isComplete(rest) || rest.crashed || rest.missing) return undefined;
  const tests = [
    ...recorded.tests.filter(({ isStep }) => !isStep),
    ...rest.tests.filter(({ isStep }) => isStep),
  ];
  return { ...recorded, tests, ms: recorded.ms + rest.ms };
}
