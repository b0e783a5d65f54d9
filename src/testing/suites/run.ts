import fs from "node:fs/promises";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { messageOf } from "../../core/errors.ts";
import { anyOf } from "../../core/patterns.ts";
import { isInside } from "../../platform/files.ts";
import type { RunResult } from "../../platform/process/run.ts";
import { buildCacheOf } from "../../workspace/builds/build-cache.ts";
import { withBuilds } from "../../workspace/builds/rebuild.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { isTap, readTap } from "../runners/formats/tap.ts";
import {
  hasFailed,
  hasRun,
  keyOf,
  type ReportedTest,
  type RunnerReport,
  type TestResult,
  type TestSelection,
} from "../runners/runner.ts";
import { doesNothing } from "./commands.ts";
import { lacksRunner, missingCommandIn, saysBuildFailed } from "./output.ts";
import { locateTests, withoutRoot } from "./paths.ts";
import { type OtherStep, planRun, type RunnerStep } from "./rewrite-script.ts";
import type { Suite, SuiteRun } from "./suite.ts";

export interface SuiteRunOptions extends TestSelection {
  timeoutMs: number;
}

type StepResult = RunnerReport & Pick<SuiteRun, "missing" | "unreadable">;

const SAYS_NO_TESTS = anyOf(
  /^\W*(no tests (ran|found|were found)|ran 0 tests|0 passing|tests 0$|no test files found)/im,
  /^\W*make: (nothing to be done for .(test|check)'|.(test|check)' is up to date)/im,
);

const ENVIRONMENT = {
  // Python takes cached bytecode for current if the source has the same size and second, as base and head may.
  PYTHONDONTWRITEBYTECODE: "1",
  // npx must not install a runner that the project lacks.
  npm_config_yes: "false",
  npm_config_update_notifier: "false",
};

/** Runs a suite on the tree that the workspace holds. The selection's files are from the repository's root. */
export async function runSuite(
  workspace: Workspace,
  suite: Suite,
  options: SuiteRunOptions,
): Promise<SuiteRun> {
  return withBuilds(suite.builds ?? [], workspace, {
    attempt: async (failure) =>
      failure ? failedBuildRun(failure, workspace.root) : runScript(workspace, suite, options),
    complaints: ({ crashed, tests, output }) =>
      crashed || tests.some(hasFailed) ? [output, ...tests.map(({ message }) => message)].join("\n") : "",
    timeoutMs: options.timeoutMs,
  });
}

function failedBuildRun({ end, code, stdout, stderr, ms }: RunResult, root: string): SuiteRun {
  const output = plain(`${stdout}\n${stderr}`, root);
  const missing = missingCommandIn(code, output);
  return {
    end,
    tests: [],
    runners: [],
    byExitCode: false,
    crashed: true,
    buildFailed: true,
    missing,
    output,
    ms,
  };
}

async function runScript(workspace: Workspace, suite: Suite, options: SuiteRunOptions): Promise<SuiteRun> {
  const folder = await fs.mkdtemp(path.join(workspace.scratch, "tests-"));
  const files = options.files?.map((file) => path.join(workspace.root, file));
  const script = suite.adapt?.(workspace) ?? suite.script;
  const plan = planRun(
    { ...suite, script },
    folder,
    { ...options, files },
    { root: workspace.root, cache: buildCacheOf(workspace, suite.dir) },
  );
  for (const [file, content] of plan.files) await fs.writeFile(file, content, { mode: 0o700 });
  // By the clock that will date the reports.
  const startedAt = (await fs.stat(folder)).mtimeMs;

  const env = { ...ENVIRONMENT, ...suite.env };
  const result = await workspace.run(plan.script, { cwd: suite.dir, timeoutMs: options.timeoutMs, env });
  const printed = plain(`${result.stdout}\n${result.stderr}`, workspace.root);
  const ofRunners = await Promise.all(
    plan.steps.map((step) => readStep(step, printed, workspace, startedAt)),
  );
  const ended = (
    await Promise.all(plan.otherSteps.map((step) => readOtherStep(step, workspace.root)))
  ).flat();
  await fs.rm(folder, { recursive: true, force: true });

  const obstacle = ended.find((step) => standsInTheWay(step, ofRunners, options));
  const outcomes = ofRunners.slice(0, obstacle?.position);
  const steps = obstacle ? ended.slice(0, ended.indexOf(obstacle)) : ended;
  const logs = [...outcomes.map(({ log = "" }) => log), printed];
  const output = obstacle?.printed ?? plain(logs.join("\n"), workspace.root);

  const speaksTap = plan.steps.length === 0 && isTap(result.stdout);
  if (speaksTap) outcomes.push(readTap(result.stdout));
  const tests = withIds(
    outcomes.flatMap((outcome) => outcome.tests).map((test) => tidy(test, workspace.root)),
  );
  const isExitExplained = (speaksTap || options.bail === true) && tests.some(hasFailed);
  const plainlyRanNothing = result.code === 0 && (doesNothing(suite) || SAYS_NO_TESTS.test(output));
  const crashed =
    obstacle !== undefined ||
    outcomes.some((outcome) => outcome.crashed) ||
    (result.code !== 0 && !isExitExplained);
  // A failing test may quote a compiler.
  const mayBeUnbuilt = crashed && !tests.some(({ status }) => status === "failed");
  return {
    end: result.end,
    tests: [...tests, ...withIds(steps.filter(({ missing }) => !missing).map(resultOfStep))],
    runners: plan.steps.map(({ runner }) => runner.name),
    byExitCode: plan.steps.length === 0 && !speaksTap && !plainlyRanNothing,
    crashed,
    buildFailed: outcomes.some((outcome) => outcome.buildFailed) || (mayBeUnbuilt && saysBuildFailed(output)),
    crates: outcomes
      .flatMap(({ crates = [] }) => crates)
      .filter(({ dir }) => isInside(workspace.root, dir))
      .map((crate) => ({ ...crate, dir: path.relative(workspace.root, crate.dir) || "." })),
    missing:
      [...outcomes, ...ended].find(({ missing }) => missing)?.missing ??
      missingCommandIn(result.code, output),
    unreadable: outcomes.find((outcome) => outcome.unreadable)?.unreadable,
    output,
    ms: result.ms,
  };
}

async function readStep(
  step: RunnerStep,
  output: string,
  workspace: Workspace,
  startedAt: number,
): Promise<StepResult> {
  const { runner } = step;
  const ending = await readIfThere(step.ending);
  // The script never came to this call. If that was a failure, its exit code says so.
  if (!ending) return { tests: [] };
  const [status, cwd = workspace.root] = ending.split("\n");
  const report = runner.gather?.({ report: step.report, cwd, startedAt }) ?? (await readIfThere(step.report));
  const code = Number(status);
  const succeeded = code === 0 || code === runner.noTestsCode;
  if (!report || (runner.printsReport === "both" && missingCommandIn(code, report))) {
    const missing =
      missingCommandIn(code, output + report) ?? (lacksRunner(runner.name, output) ? runner.name : undefined);
    // Maven and its like write nothing where there is no test. Any other runner was cut short.
    const foundNone = succeeded && (runner.gather !== undefined || SAYS_NO_TESTS.test(output));
    return { tests: [], crashed: !foundNone, missing };
  }
  try {
    const { tests: reported, crashed, wasEnded, ...rest } = await runner.read(report, output);
    // Maven's code says nothing, since we tell it to go on after a failure.
    const tests = code === 0 && runner.name !== "maven" ? withoutRetried(reported) : reported;
    const foundNone = tests.length === 0 && /^No test(s| files) found/m.test(output);
    const isExitExplained = succeeded || foundNone || wasEnded || tests.some(hasFailed);
    return {
      ...rest,
      tests: locateTests(tests, runner, cwd, workspace.root),
      crashed: crashed || !isExitExplained,
    };
  } catch (error) {
    return {
      tests: [],
      unreadable: `${runner.name} wrote a report that cannot be read (${messageOf(error)})`,
    };
  }
}

/** A runner that succeeds though it lists a failure has tried that test again, and lists it twice. */
function withoutRetried(tests: readonly ReportedTest[]): ReportedTest[] {
  const identify = (test: ReportedTest): string => `${test.owner} ${keyOf(test)}`;
  const passed = new Set(tests.filter(({ status }) => status === "passed").map(identify));
  return tests.filter((test) => !hasFailed(test) || !passed.has(identify(test)));
}

interface EndedStep extends OtherStep, Pick<SuiteRun, "missing"> {
  code: number;
  printed: string;
}

/** Nothing, if the script never came to its end. */
async function readOtherStep(step: OtherStep, root: string): Promise<EndedStep[]> {
  const ending = await readIfThere(step.ending);
  if (!ending) return [];
  const code = Number.parseInt(ending, 10);
  const printed = code === 0 ? "" : plain(await readIfThere(step.output), root);
  return [{ ...step, code, printed, missing: missingCommandIn(code, printed) }];
}

/**
 * Whether a step's failure is that of the run as a whole. It is if no test could run after it, so that it was a build
 * after all. It is also if the step came after only some of the tests, since it may have measured their coverage.
 */
function standsInTheWay(
  step: EndedStep,
  outcomes: readonly StepResult[],
  { files, names }: TestSelection,
): boolean {
  if (step.code === 0 || step.isCheck) return false;
  const later = outcomes.slice(step.position);
  if (later.length === 0) return files !== undefined || names !== undefined;
  return !later.some(({ tests }) => tests.some(hasRun));
}

function resultOfStep({ name, code, printed }: EndedStep): ReportedTest {
  if (code === 0) return { name, status: "passed", isStep: true };
  return { name, status: "failed", message: printed || `It exited with code ${code}.`, isStep: true };
}

function readIfThere(file: string): Promise<string> {
  return fs.readFile(file, "utf8").catch(() => "");
}

function plain(text: string, root: string): string {
  return withoutRoot(stripVTControlCharacters(text), root).trim();
}

function tidy(test: ReportedTest, root: string): ReportedTest {
  const message = test.message && plain(test.message, root);
  return { ...test, name: withoutRoot(test.name, root), message };
}

function withIds(tests: readonly ReportedTest[]): TestResult[] {
  const seen = new Map<string, number>();
  return tests.map((test) => {
    const ordinal = seen.get(keyOf(test)) ?? 0;
    seen.set(keyOf(test), ordinal + 1);
    return { ...test, id: `${keyOf(test)}#${ordinal}` };
  });
}
