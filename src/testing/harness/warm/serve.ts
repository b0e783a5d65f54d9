import { switchboard, TEST_FILE_VARIABLE } from "../switches/switchboard.ts";
import type { RunnerDriver, TestObserver } from "./driver.ts";
import { ProjectModules } from "./modules.ts";
import {
  Mailbox,
  NO_TEST,
  type WorkerHandshake,
  type WorkerTask,
  type WorkerTaskResult,
  type WorkerTestId,
} from "./protocol.ts";
import { reallyExit, SimulatedProcess } from "./simulated-process.ts";

const { setImmediate } = globalThis;
const now = performance.now.bind(performance);
const BUILT_INS = [Object, Array, Function, String, Number, RegExp, Date, Error, Promise, Map, Set];
const SLEEP_CELL = new Int32Array(new SharedArrayBuffer(4));
/** Old copies of modules pile up, so a worker retires at this size. */
const MAX_HEAP_BYTES = 350e6;

/** What is seen during one task. */
class TaskRecorder implements TestObserver {
  readonly reached: WorkerTaskResult["reached"] = {};
  readonly hits: WorkerTaskResult["hits"] = {};
  readonly times: WorkerTaskResult["times"] = {};
  steps = 0;
  failed?: WorkerTestId;
  readonly #only: readonly WorkerTestId[];
  readonly #onFailure: () => void;
  #current = NO_TEST;
  #since = now();

  constructor(only: readonly WorkerTestId[], onFailure: () => void) {
    this.#onFailure = onFailure;
    this.#only = only;
  }

  wants(test: WorkerTestId): boolean {
    return !this.failed && this.#only.some((wanted) => wanted.startsWith(test) || test.startsWith(wanted));
  }

  enter(test: WorkerTestId): void {
    const { reached, hits, atLoad, steps } = switchboard().drain();
    const known = this.hits[this.#current] ?? {};
    for (const id of reached) known[id] = (known[id] ?? 0) + (hits[id] ?? 0);
    this.hits[this.#current] = known;
    this.steps += steps;
    this.#note(this.#current, reached);
    // A module that one test loads stays loaded for the others.
    this.#note(NO_TEST, atLoad);
    this.times[this.#current] = (this.times[this.#current] ?? 0) + now() - this.#since;
    this.#since = now();
    this.#current = test;
  }

  fail(test: WorkerTestId = this.#current): void {
    this.failed ??= test;
    this.#onFailure();
  }

  #note(test: WorkerTestId, mutants: readonly number[]): void {
    this.reached[test] = [...new Set([...(this.reached[test] ?? []), ...mutants])];
  }
}

/** Takes tasks from the mailbox until the worker is spent or killed. */
export function serveTasks(driver: RunnerDriver, folder: string, root: string): void {
  const mailbox = new Mailbox<WorkerTask, WorkerHandshake | WorkerTaskResult>(folder, "worker");
  const board = switchboard();
  const restore = snapshotProcessState(driver.targets !== undefined);
  let modules: ProjectModules | undefined;

  const next = (): void => {
    const task = waitFor(mailbox);
    if (!task.cold && !modules) {
      modules = new ProjectModules(root, driver.stateful);
      driver.warmUp?.();
    }
    const recorder = new TaskRecorder(task.only, () => simulated.expectEnd());
    const simulated: SimulatedProcess = new SimulatedProcess((code, isQuiet) => {
      if (code !== 0) recorder.fail();
      recorder.enter(NO_TEST);
      const isStuck = isQuiet && driver.isStuck?.() === true;
      const isFit = isQuiet && !isStuck && process.memoryUsage().heapUsed < MAX_HEAP_BYTES;
      const spent = !(isFit && modules?.forget());
      const ending = code === 0 && !isStuck && recorder.failed === undefined ? "passed" : "failure";
      const end = board.runaway ? "hang" : ending;
      const { failed, reached, hits, times, steps } = recorder;
      mailbox.send({ end, failed, fired: board.fired, spent, reached, hits, times, steps });
      if (spent) reallyExit(0);
      restore();
      next();
    });
    process.env[TEST_FILE_VARIABLE] = task.unit;
    board.select(task.mutant, task.stepLimit);
    board.onRunaway = () => {
      recorder.fail();
      simulated.settle(1);
    };
    setImmediate(() => driver.start(task, recorder));
  };

  mailbox.send({ pid: process.pid, targets: driver.targets });
  next();
}

function waitFor(mailbox: { take(): WorkerTask | undefined }): WorkerTask {
  for (;;) {
    const task = mailbox.take();
    if (task) return task;
    Atomics.wait(SLEEP_CELL, 0, 0, 1);
  }
}

/** Where each file has a process to itself, it must not see what another added to the globals or to built-in prototypes. */
function snapshotProcessState(withGlobals: boolean): () => void {
  const [env, argv, cwd] = [{ ...process.env }, [...process.argv], process.cwd()];
  const holders = withGlobals ? [globalThis, ...BUILT_INS.map(({ prototype }) => prototype)] : [];
  const known = holders.map((holder) => ({ holder, names: new Set(Object.keys(holder)) }));
  return () => {
    for (const { holder, names } of known) {
      for (const name of Object.keys(holder)) if (!names.has(name)) Reflect.deleteProperty(holder, name);
    }
    for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
    Object.assign(process.env, env);
    process.argv = [...argv];
    process.chdir(cwd);
  };
}
