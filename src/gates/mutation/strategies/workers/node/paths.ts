import type { WorkerStrategy } from "../../../strategy.ts";
import { runInWarmWorkers } from "./run.ts";

const pathFor = (runner: string): WorkerStrategy => ({
  runner,
  keepsPackages: true,
  run: (job) => runInWarmWorkers(job, runner),
});

export const mochaPath = pathFor("mocha");
export const nodeTestPath = pathFor("node:test");
export const tapePath = pathFor("tape");
