// The one start of Maven: it builds the project, and shows how the tests are run.
import fs from "node:fs/promises";
import path from "node:path";
import { distinctBy, groupBy, sumOf } from "../../../../../core/lists.ts";
import { quote } from "../../../../../core/shell.ts";
import { NAME_SEPARATOR } from "../../../../../projects/shell-words.ts";
import { hasRun, type TestResult } from "../../../../../testing/runners/runner.ts";
import { TestSession } from "../../../../../testing/session.ts";
import { hasPassed, type SuiteRun } from "../../../../../testing/suites/suite.ts";
import type { MutantBatch } from "../../../strategy.ts";
import { runnerCommand, whyRunnerCallIsNotEnough } from "../../workers/node/launcher.ts";
import { type Compilation, compilationsIn, type Fork, forksIn } from "./maven-log.ts";

/** A test's file gives its module and its package. */
const TEST_FILE = /^(?<module>(?:.*?\/)?)src\/[^/]+\/[^/]+\/(?<folders>(?:.*\/)?)[^/]+$/;

export interface MavenBuild {
  /** In the order that they were made. */
  compilations: Compilation[];
  modules: [TestedModule, ...TestedModule[]];
}

export interface TestedModule {
  fork: Fork;
  /** The tests that the suite's own command runs there, after its includes, excludes and groups. */
  tests: { name: string; file: string }[];
  /** The tests that may have skipped themselves because they were confined. */
  skipped: string[];
}

/** Gives the reason instead, if workers could not stand for the suite's command. */
export async function buildWithMaven(batch: MutantBatch): Promise<MavenBuild | string> {
  const { baseline, change, context, suite, workspace } = batch;
  const obstacle = whyRunnerCallIsNotEnough(suite);
  if (obstacle) return obstacle;
  const { run, log } = await runLogged(batch);
  if (!hasPassed(run)) {
    // A confined Maven cannot download, and a run of the tests does that for it.
    const free = baseline ? undefined : await context.tests.run({ tree: change.tree, suite });
    return free && hasPassed(free)
      ? buildWithMaven({ ...batch, baseline: free })
      : "Maven fails with no mutant on";
  }
  const forks = forksIn(log);
  if (typeof forks === "string") return forks;

  const skipped = baseline ? [] : run.tests.filter((test) => !hasRun(test)).map(({ name }) => name);
  const modules: TestedModule[] = forks.map((fork) => ({ fork, tests: [], skipped }));
  for (const { file = "", name } of (baseline ?? run).tests.filter(hasRun)) {
    const place = TEST_FILE.exec(file)?.groups;
    const module =
      place && modules.find(({ fork }) => fork.dir === path.resolve(workspace.root, place.module ?? ""));
    if (!module) return `Surefire starts no JVM that is known to run ${name}`;
    const [className, ...rest] = name.split(NAME_SEPARATOR);
    const method = rest
      .at(-1)
      ?.replace(/[([{].*/s, "")
      .trim();
    module.tests.push({ name: `${place.folders?.replaceAll("/", ".")}${className}#${method}`, file });
  }
  for (const module of modules) module.tests = distinctBy(module.tests, ({ name }) => name);
  const [first, ...others] = modules.filter(({ tests }) => tests.length > 0);
  return first ? { compilations: compilationsIn(log), modules: [first, ...others] } : "Maven runs no test";
}

/** Where an earlier run has named the tests, one class of each module is enough to see its JVM start. */
async function runLogged(batch: MutantBatch): Promise<{ run: SuiteRun; log: string }> {
  const { baseline, change, deadline, suite, workspace } = batch;
  const file = path.join(workspace.scratch, "maven.log");
  const script = runnerCommand({ ...suite, script: suite.adapt?.(workspace) ?? suite.script }, (args) => [
    ...args.map(({ text }) => text),
    `-X --log-file ${quote(file)}`,
  ]);
  const run = await new TestSession(workspace, change.tree, { ...suite, script, adapt: undefined }).run({
    select: { files: baseline && quickestOfEachModule(baseline.tests), bail: true },
    timeoutMs: Math.max(1, deadline - performance.now()),
  });
  const log = await fs.readFile(file, "utf8").catch(() => "");
  // It holds Maven's settings.
  await fs.rm(file, { force: true });
  return { run, log };
}

function quickestOfEachModule(tests: readonly TestResult[]): string[] {
  const files = [...groupBy(tests.filter(hasRun), ({ file = "" }) => file)]
    .map(([file, own]) => ({ file, ms: sumOf(own, ({ ms = 0 }) => ms) }))
    .sort((a, b) => a.ms - b.ms)
    .map(({ file }) => file);
  return distinctBy(files, (file) => TEST_FILE.exec(file)?.groups?.module);
}
