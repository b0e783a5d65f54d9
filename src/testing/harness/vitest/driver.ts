import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { type EventLog, openEventLog } from "../work-queue/event-log.ts";
import type { QueueState } from "../work-queue/queue-state.ts";
import { likeliestFirst, MAX_WORKERS, watchForHangs } from "../work-queue/supervisor.ts";
import {
  ASSIGNMENTS_VARIABLE,
  assignmentKey,
  type Vitest,
  type VitestConfig,
  type VitestSpecification,
  type WorkerAssignment,
} from "./api.ts";

const SHARING_POOLS = ["threads", "forks"];
const POOLS = [...SHARING_POOLS, "vmThreads", "vmForks"];

interface VitestFile {
  specification: VitestSpecification;
  config: VitestConfig;
  file: string;
  pool: string;
}

/** A reporter, since that is how a command line can reach Vitest. It runs the queue's jobs in place of the tests. */
export class Driver {
  onInit(vitest: Vitest): void {
    const log = openEventLog();
    const runFiles = vitest.runFiles.bind(vitest);
    vitest.runFiles = async (specifications) => {
      const tests = specifications.map(describe).filter(({ pool }) => pool !== "typescript");
      const reason = tests.map(whyUnsupported).find(Boolean);
      if (reason) return log.add({ kind: "refusal", reason });
      takeOver(vitest, path.dirname(log.read().config.log));
      await runRounds(tests, log, vitest.config.maxWorkers ?? 1, (hosts) => runFiles(hosts, false));
    };
  }
}

function describe(specification: VitestSpecification): VitestFile {
  if ("moduleId" in specification) {
    const { project, moduleId, pool } = specification;
    return { specification, config: project.config, file: moduleId, pool };
  }
  const [{ config }, file] = specification;
  return { specification, config, file, pool: config.pool };
}

function whyUnsupported({ config, pool }: VitestFile): string | undefined {
  if (config.browser?.enabled) return "its tests run in a browser";
  if (config.runner) return "it has a test runner of its own";
  if (config.shard) return "it runs one shard of the tests";
  if (config.onUnhandledError) return "it filters unhandled errors";
  return POOLS.includes(pool) ? undefined : `its tests run in the pool "${pool}"`;
}

function takeOver(vitest: Vitest, folder: string): void {
  const runner = path.join(folder, "node_modules/runner.mjs");
  fs.writeFileSync(runner, runnerSource());
  process.env[ASSIGNMENTS_VARIABLE] = path.join(folder, "assignments.json");
  vitest.reporters.length = 0;
  for (const holder of ["coverageProvider", "_coverageProvider"]) Reflect.set(vitest, holder, null);
  vitest.config.maxWorkers ||= Math.min(os.availableParallelism(), MAX_WORKERS);
  vitest.config.minWorkers ||= 1;
  for (const { config } of [vitest, ...vitest.projects]) {
    config.runner = runner;
    config.coverage.enabled = false;
  }
}

/** A module that hands the project's copy of Vitest to the worker's half of this harness. */
function runnerSource(): string {
  const resolve = createRequire(fs.realpathSync(process.argv[1] ?? "")).resolve;
  const manifest = resolve("vitest/package.json");
  const inVitest = (file: string): string => JSON.stringify(path.join(path.dirname(manifest), "dist", file));
  const inPackage = createRequire(manifest);
  // Since version 5, the runner is part of Vitest's own package.
  const runner = inPackage(manifest).dependencies["@vitest/runner"]
    ? JSON.stringify(inPackage.resolve("@vitest/runner"))
    : inVitest("browser.js");
  return `import { createRequire } from "node:module";
import * as vitest from ${inVitest("index.js")};
import { startTests } from ${runner};
const TestRunner = vitest.TestRunner ?? (await import(${inVitest("runners.js")})).VitestTestRunner;
const harness = ${JSON.stringify(__filename)};
export default createRequire(harness)(harness).hostRunner({ TestRunner, startTests, vi: vitest.vi });
`;
}

async function runRounds(
  unsorted: readonly VitestFile[],
  log: EventLog,
  workers: number,
  run: (hosts: VitestSpecification[]) => Promise<unknown>,
): Promise<void> {
  const tests = likeliestFirst(unsorted, ({ file }) => file, log.read().config);
  if (log.read().files.length === 0) {
    log.add({ kind: "files", files: tests.map((test) => ({ path: test.file, group: groupOf(test) })) });
  }
  watchForHangs(log);
  for (let turns = -1; turns < log.read().turns(); ) {
    turns = log.read().turns();
    const round = nextRound(log.read(), workers).flatMap(([index, assignment]) => {
      const test = tests[index];
      return test ? { ...test, assignment } : [];
    });
    if (round.length === 0) return;
    const assignments = round.map(({ config, file, assignment }) => [
      assignmentKey(config, file),
      assignment,
    ]);
    fs.writeFileSync(
      process.env[ASSIGNMENTS_VARIABLE] ?? "",
      JSON.stringify(Object.fromEntries(assignments)),
    );
    await run(round.map(({ specification }) => specification));
    log.add({ kind: "ended" });
  }
}

/** The files to start workers for. A worker that serves a group only takes its settings from that file. */
function nextRound(state: QueueState, workers: number): [number, WorkerAssignment][] {
  const due = state.jobs().flatMap(({ file }) => state.files[file] ?? []);
  const group = due[0]?.group;
  if (group) {
    const members = state.files.filter((file) => file.group === group);
    return members.slice(0, workers).map(({ index }) => [index, { group }]);
  }
  const isolated = due.filter((file) => !file.group).slice(0, 2 * workers);
  return isolated.map(({ index }) => [index, { file: index }]);
}

/** A simulated browser keeps its document from run to run, so only plain Node tests share a worker. */
function groupOf({ config, file, pool }: VitestFile): string | undefined {
  const isPlain =
    config.environment === "node" &&
    SHARING_POOLS.includes(pool) &&
    !config.environmentMatchGlobs?.length &&
    !config.poolMatchGlobs?.length &&
    !/@(vitest|jest)-environment\s+(?!node\b)|@module-tag/.test(fs.readFileSync(file, "utf8"));
  return isPlain ? assignmentKey(config, pool) : undefined;
}
