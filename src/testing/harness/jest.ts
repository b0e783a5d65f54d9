import { createRequire } from "node:module";
import path from "node:path";
import { type MutantSwitches, SWITCHBOARD, Switchboard } from "./switches/switchboard.ts";
import { openEventLog } from "./work-queue/event-log.ts";
import type { TestJobOutcome } from "./work-queue/events.ts";
import { likeliestFirst, MAX_WORKERS, watchForHangs } from "./work-queue/supervisor.ts";
import { serveQueue } from "./work-queue/worker.ts";

const DEFAULT_TIMEOUT_MS = 5000;

interface ProjectConfig {
  testRunner: string;
}

interface JestTest {
  path: string;
  context: { config: ProjectConfig; moduleMap: { toJSON(): unknown } };
}

/** All that a worker needs to run any test file. */
interface JestWorkerSetup {
  /** The entry file of the project's jest-runner. */
  jestRunner: string;
  globalConfig: { testTimeout?: number } & Record<string, unknown>;
  projects: { config: ProjectConfig; serializableModuleMap: unknown }[];
  tests: { path: string; project: number }[];
}

interface TestWorker {
  setup(data: { serializableResolvers: JestWorkerSetup["projects"] }): void | Promise<void>;
  worker(request: object): Promise<{ numFailingTests: number; testExecError?: unknown }>;
}

/** Takes the place of jest-runner, and has that package's workers run the queue's jobs. */
export default class QueueRunner {
  readonly supportsEventEmitters = true;
  readonly #globalConfig: { maxWorkers: number };

  constructor(globalConfig: { maxWorkers: number }) {
    this.#globalConfig = globalConfig;
  }

  on(): () => void {
    return () => undefined;
  }

  async runTests(unsorted: JestTest[]): Promise<void> {
    const log = openEventLog();
    const tests = likeliestFirst(unsorted, (test) => test.path, log.read().config);
    if (log.read().files.length === 0) {
      log.add({ kind: "files", files: tests.map((test) => ({ path: test.path, group: "jest" })) });
    }
    watchForHangs(log);
    const assignment = workerSetupOf(tests, this.#globalConfig);
    const numWorkers = Math.min(this.#globalConfig.maxWorkers, MAX_WORKERS, tests.length);
    const { Worker } = createRequire(assignment.jestRunner)("jest-worker");
    const forkOptions = { stdio: ["ignore", "ignore", "ignore", "ipc"] };
    const farm = new Worker(__filename, { numWorkers, exposedMethods: ["work"], maxRetries: 0, forkOptions });
    // One that dies leaves a claim that the others would wait on, so the gate is left to start afresh.
    await Promise.all(Array.from({ length: numWorkers }, () => farm.work(assignment))).finally(() =>
      farm.end(),
    );
  }
}

function workerSetupOf(tests: readonly JestTest[], globalConfig: object): JestWorkerSetup {
  const contexts = [...new Set(tests.map(({ context }) => context))];
  const scheduler = Object.keys(require.cache).find((file) =>
    /[\\/]@jest[\\/]core[\\/]build[\\/]/.test(file),
  );
  return {
    jestRunner: createRequire(scheduler ?? process.argv[1] ?? "").resolve("jest-runner"),
    globalConfig: { ...globalConfig, collectCoverage: false, silent: true },
    projects: contexts.map(({ config, moduleMap }) => ({
      config,
      serializableModuleMap: moduleMap.toJSON(),
    })),
    tests: tests.map((test) => ({ path: test.path, project: contexts.indexOf(test.context) })),
  };
}

/** Runs in a worker. Jest gives each run of a file new modules and globals. */
export async function work({ jestRunner, globalConfig, projects, tests }: JestWorkerSetup): Promise<void> {
  const jest: TestWorker = require(path.join(path.dirname(jestRunner), "testWorker.js"));
  await jest.setup({ serializableResolvers: projects });
  const board = new Switchboard();
  // Jest gives the tests a deep copy of `process`, in which only functions stay what they were.
  const switches: MutantSwitches = { isOn: board.isOn.bind(board), turn: board.turn.bind(board) };
  Reflect.set(process, SWITCHBOARD, switches);
  await serveQueue({
    board,
    accepts: () => true,
    run({ index, path: file }, _mutant, timeoutMs): Promise<TestJobOutcome> {
      const config = projects[tests[index]?.project ?? 0]?.config;
      const isShorter = timeoutMs < (globalConfig.testTimeout ?? DEFAULT_TIMEOUT_MS);
      const settings = isShorter ? { ...globalConfig, testTimeout: timeoutMs } : globalConfig;
      return jest.worker({ config, globalConfig: settings, path: file, context: {} }).then(
        ({ numFailingTests, testExecError }) => (numFailingTests > 0 || testExecError ? "failed" : "passed"),
        () => "failed",
      );
    },
  });
}
