import type { WorkerTask, WorkerTestId } from "./protocol.ts";

/** What a driver tells the worker as tests run. */
export interface TestObserver {
  /** Whether to run a test or group. Nothing is wanted after a failure. */
  wants(test: WorkerTestId): boolean;
  /** What runs from now on belongs to this test. */
  enter(test: WorkerTestId): void;
  /** By default, the test that was last entered. */
  fail(test?: WorkerTestId): void;
}

/** Starts a test runner again and again in one process. A run ends as a process would, with an exit code. */
export interface RunnerDriver {
  /** Present where the runner gives each file a process: the paths that the command names. */
  targets?: string[];
  /** A module of the runner's that holds a run's state, and so must be loaded afresh like the project's. */
  stateful?: string;
  /** Called once, before the first of many runs. */
  warmUp?(): void;
  start(task: WorkerTask, observer: TestObserver): void;
  /** Whether the runner still waits for a test, though nothing is left that could end it. */
  isStuck?(): boolean;
}
