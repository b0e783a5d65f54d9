import fs from "node:fs/promises";
import path from "node:path";
import type { Mutant, MutantResult } from "../../../../core/mutation/mutant.ts";
import { quote } from "../../../../core/shell.ts";
import { listSome } from "../../../../core/text.ts";
import { shippedPath } from "../../../../platform/package.ts";
import { describeEnd, type RunResult } from "../../../../platform/process/run.ts";
import { commandsIn } from "../../../../projects/shell.ts";
import { EventLog } from "../../../../testing/harness/work-queue/event-log.ts";
import { CONFIG_VARIABLE, type WorkerConfig } from "../../../../testing/harness/work-queue/events.ts";
import type { QueueState } from "../../../../testing/harness/work-queue/queue-state.ts";
import { withoutCheckers } from "../../../../testing/suites/checkers.ts";
import { planRun } from "../../../../testing/suites/rewrite-script.ts";
import type { Suite } from "../../../../testing/suites/suite.ts";
import { describeSuite } from "../../../../testing/suites/suite.ts";
import type { BatchResult, MutantBatch, WorkerStrategy } from "../../strategy.ts";
import { writeInstrumented } from "./javascript/instrument.ts";
import { Reach } from "./javascript/reach.ts";
import { withProgress } from "./progress.ts";

export const vitestStrategy: WorkerStrategy = {
  runner: "vitest",
  keepsPackages: true,
  run: (job) =>
    runWorkQueue(job, async (folder) => {
      const harness = JSON.stringify(shippedPath("dist/harness/vitest.cjs"));
      // Vite may refuse a file outside the project, but leaves one in node_modules to Node.
      const reporter = path.join(folder, "node_modules/reporter.mjs");
      await fs.mkdir(path.dirname(reporter));
      const load = `import { createRequire } from "node:module";\nconst harness = createRequire(${harness})(${harness});`;
      await fs.writeFile(reporter, `${load}\nexport default harness.Driver;\n`);
      return `--reporter=${reporter}`;
    }),
};

export const jestStrategy: WorkerStrategy = {
  runner: "jest",
  run: (job) => runWorkQueue(job, async () => `--runner=${shippedPath("dist/harness/jest.cjs")}`),
};

/**
 * Runs the project's own command with a harness in it, whose workers take turns at the test files.
 *
 * @param flagFor Gives the flag that loads the harness. It may write to the folder.
 */
async function runWorkQueue(
  job: MutantBatch,
  flagFor: (folder: string) => Promise<string>,
): Promise<BatchResult> {
  const folder = await fs.mkdtemp(path.join(job.workspace.scratch, "queue-"));
  const script = await writeScriptWith(await flagFor(folder), job.suite, folder);
  if (!script)
    return {
      results: new Map(),
      fallbackReasons: [`${describeSuite(job.suite)} does not call its runner just once`],
    };

  const trail = path.join(folder, "trail");
  await fs.writeFile(trail, "");
  const switched = await writeInstrumented(job, trail);
  if (switched.length === 0) return { results: new Map(), fallbackReasons: [] };

  const config = workerConfigOf(job, switched, path.join(folder, "events.jsonl"));
  const configFile = path.join(folder, "config.json");
  await fs.writeFile(configFile, JSON.stringify(config));
  const log = new EventLog(config);
  try {
    const countDecided = (): number => {
      const state = log.read();
      return switched.filter(({ id }) => state.kills.has(id) || state.isAlive(id)).length;
    };
    const ending = await withProgress(job, countDecided, () => launchUntilDone(job, script, configFile, log));
    if (job.isSurvey) return surveyOf(job, log.read());
    const result = await resultOf(job, log.read(), switched, trail);
    // A launch times out only when the budget ends, which is no cause of slowness.
    if (log.read().turns() === 0 && result.fallbackReasons.length === 0 && ending.end !== "timed-out") {
      result.fallbackReasons.push(`${describeSuite(job.suite)} ${describeEnd(ending)}`);
    }
    for (const mutant of switched) {
      const decided = result.results.get(mutant.id);
      if (decided?.kind === "killed" && decided.by) job.order.record(mutant, { file: decided.by });
    }
    return result;
  } finally {
    log.close();
  }
}

function workerConfigOf(job: MutantBatch, switched: readonly Mutant[], log: string): WorkerConfig {
  const absolute = (file: string): string => path.join(job.workspace.root, file);
  const ids = new Set(switched.map(({ id }) => id));
  return {
    log,
    lines: job.lines.map((line) => line.map(({ id }) => id).filter((id) => ids.has(id))),
    exhaustive: job.exhaustive,
    controlRuns: job.controlRuns,
    isSurvey: job.isSurvey,
    likelyKillers: (job.testFiles ?? job.order.likelyFiles()).map(absolute),
    sources: [...job.texts.keys()].map(absolute),
  };
}

/** A mutant may take the runner down. The next launch goes on without it. */
async function launchUntilDone(
  job: MutantBatch,
  script: string,
  configFile: string,
  log: EventLog,
): Promise<RunResult> {
  const env = { npm_config_yes: "false", ...job.suite.env, [CONFIG_VARIABLE]: configFile };
  for (;;) {
    const turns = log.read().turns();
    const timeoutMs = Math.max(job.deadline - performance.now(), 1);
    const ending = await job.workspace.run(script, { cwd: job.suite.dir, timeoutMs, env });
    if (ending.end === "timed-out") return ending;
    log.add({ kind: "ended" });
    const state = log.read();
    if (state.turns() === turns || state.jobs().length === 0) return ending;
  }
}

/** The suite's script, with a flag added to its one call of a runner. The files that it needs go in `folder`. */
async function writeScriptWith(flag: string, suite: Suite, folder: string): Promise<string | undefined> {
  const plan = planRun(withoutCheckers(suite), folder, {});
  const [step, ...others] = plan.steps;
  if (!step || others.length > 0) return undefined;
  // The report's path marks the call, in whichever of the plan's scripts it stands.
  const withFlag = (text: string): string => {
    const report = commandsIn(text)
      .flatMap(({ words }) => words)
      .find(({ value }) => value.endsWith(`=${step.report}`));
    return report ? `${text.slice(0, report.end)} ${quote(flag)}${text.slice(report.end)}` : text;
  };
  for (const [file, content] of plan.files) await fs.writeFile(file, withFlag(content));
  return withFlag(plan.script);
}

function surveyOf({ workspace }: MutantBatch, state: QueueState): BatchResult {
  const coverage = state.files.map(({ path: file, hits = {} }) => ({
    file: path.relative(workspace.root, file),
    hits,
  }));
  return {
    results: new Map(),
    fallbackReasons: [],
    coverage: state.hasFullCoverage() ? coverage : undefined,
  };
}

async function resultOf(
  job: MutantBatch,
  state: QueueState,
  switched: readonly Mutant[],
  trail: string,
): Promise<BatchResult> {
  const relative = (file: string): string => path.relative(job.workspace.root, file);
  const files = state.files.map((file) => ({ ...file, isGreen: state.hasPassedControls(file) }));
  const reach = await Reach.read(job, { switched, files, unstable: state.unstable }, trail);
  const results = new Map<number, MutantResult>();
  for (const mutant of switched) {
    const kill = state.kills.get(mutant.id);
    if (kill) results.set(mutant.id, { kind: "killed", how: kill.how, by: relative(kill.by) });
    else if (reach.isInSight(mutant) && state.isAlive(mutant.id))
      results.set(mutant.id, { kind: reach.isReached(mutant) ? "survived" : "uncovered" });
  }
  // A file that runs in several projects has passed only once it has in each.
  const passedWith = ({ id }: Mutant): string[] => {
    const open = files.filter((file) => !file.isGreen || (file.reached.has(id) && !file.passedWith.has(id)));
    return files.map((file) => file.path).filter((test) => !open.some((file) => file.path === test));
  };

  const undecided = switched.filter(({ id }) => !results.has(id));
  const filesOf = (mutants: Mutant[]): string[] => [...new Set(mutants.map(({ file }) => file))];
  const problems = {
    "failed with no mutant on": state.files.filter(({ broken }) => broken).map((file) => relative(file.path)),
    "also ran out of sight, or not in every run": filesOf(
      undecided.filter((mutant) => reach.isHidden(mutant)),
    ),
    "had a mutant that crashed its worker": filesOf(undecided.filter(({ id }) => state.abandoned.has(id))),
  };
  const reasons = Object.entries(problems).flatMap(([what, files]) =>
    files.length > 0 ? `${listSome(files)} ${what}` : [],
  );
  return {
    results,
    ...reach.handOver(passedWith),
    fallbackReasons: state.refusal ? [state.refusal] : reasons,
  };
}
