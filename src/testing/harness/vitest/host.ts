import fs from "node:fs";
import timers from "node:timers/promises";
import { switchboard } from "../switches/switchboard.ts";
import type { TestJobOutcome } from "../work-queue/events.ts";
import { serveQueue } from "../work-queue/worker.ts";
import {
  ASSIGNMENTS_VARIABLE,
  assignmentKey,
  type VitestExports,
  type VitestRunner,
  type VitestTask,
  type WorkerAssignment,
} from "./api.ts";
import { snapshotBuiltIns, snapshotGlobals } from "./restore-globals.ts";

const { setImmediate: nextTurn } = timers;

const UNHANDLED_EVENTS = ["uncaughtException", "unhandledRejection"];
/** What Vitest gives a runner after making it. */
const INJECTED = ["moduleRunner", "__vitest_executor", "_otel"];

/** A test runner that, in place of running the file that it is given, takes jobs from the queue. */
export function hostRunner(vitest: VitestExports): VitestExports["TestRunner"] {
  return class extends vitest.TestRunner {
    override importFile(): void {
      // `onBeforeCollect` has already run the tests.
    }

    async onBeforeCollect(files: string[]): Promise<void> {
      const assignments = JSON.parse(fs.readFileSync(process.env[ASSIGNMENTS_VARIABLE] ?? "", "utf8"));
      for (const file of files) await work(assignments[assignmentKey(this.config, file)], this, vitest);
    }
  };
}

async function work(assignment: WorkerAssignment, host: VitestRunner, vitest: VitestExports): Promise<void> {
  const board = switchboard();
  const restore = snapshotGlobals();
  const { testTimeout } = host.config;
  await serveQueue({
    board,
    once: "file" in assignment,
    accepts: ({ index, group }) =>
      "file" in assignment ? index === assignment.file : group === assignment.group,
    async run({ path }, mutant, timeoutMs) {
      host.config.testTimeout = testTimeout > 0 ? Math.min(testTimeout, timeoutMs) : 0;
      // What a package adds to the built-ins as it loads must stay, since it loads only once.
      const restoreBuiltIns = mutant === 0 ? undefined : snapshotBuiltIns();
      const outcome = await runFile(path, host, vitest);
      restoreBuiltIns?.();
      forgetFile(host, vitest);
      restore();
      return outcome;
    },
  });
}

async function runFile(file: string, host: VitestRunner, vitest: VitestExports): Promise<TestJobOutcome> {
  host.workerState.filepath = file;
  const stopWatching = watchForUnhandledErrors();
  const tasks = await vitest.startTests([file], bailingRunner(host, vitest)).catch(() => undefined);
  await nextTurn();
  const hasUnhandled = stopWatching() && !host.config.dangerouslyIgnoreUnhandledErrors;
  return hasUnhandled || !tasks || tasks.some(hasFailed) ? "failed" : "passed";
}

/** Unlike the host, it reports nothing to Vitest's main process. */
function bailingRunner(host: VitestRunner, { TestRunner }: VitestExports): VitestRunner {
  const runner = new TestRunner(host.config);
  for (const key of INJECTED) Reflect.set(runner, key, Reflect.get(host, key));
  const onAfterRunTask = runner.onAfterRunTask.bind(runner);
  runner.onAfterRunTask = (task) => {
    runner.cancelRun ||= hasFailed(task);
    return onAfterRunTask(task);
  };
  return runner;
}

/** Returns a function that stops watching, and says whether an error went unhandled. */
function watchForUnhandledErrors(): () => boolean {
  let hasUnhandled = false;
  const stops = UNHANDLED_EVENTS.map((event) => {
    const listener = (): void => {
      // As in Vitest, an error that the tests listen for is theirs.
      hasUnhandled ||= process.listenerCount(event) <= listeners;
    };
    const listeners = process.on(event, listener).listenerCount(event);
    return () => process.off(event, listener);
  });
  return () => {
    for (const stop of stops) stop();
    return hasUnhandled;
  };
}

function forgetFile(
  { moduleRunner, __vitest_executor, workerState }: VitestRunner,
  { vi }: VitestExports,
): void {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  vi.resetConfig();
  (moduleRunner ?? __vitest_executor)?.mocker?.reset?.();
  workerState.mockMap?.clear();
  vi.resetModules();
  // resetModules spares the mocked ones.
  const { evaluatedModules, moduleCache } = workerState;
  for (const [id, module] of evaluatedModules?.idToModuleMap ?? []) {
    if (id.startsWith("mock:")) evaluatedModules?.invalidateModule(module);
  }
  for (const id of moduleCache?.keys() ?? []) if (id.startsWith("mock:")) moduleCache?.delete(id);
}

function hasFailed({ result, tasks = [] }: VitestTask): boolean {
  return result?.state === "fail" || tasks.some(hasFailed);
}
