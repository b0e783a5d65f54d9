import type { WorkerStrategy } from "../../strategy.ts";
import { mochaPath, nodeTestPath, tapePath } from "./node/paths.ts";
import { pytestStrategy } from "./python/pytest.ts";
import { jestStrategy, vitestStrategy } from "./work-queue/paths.ts";

// biome-ignore format: one to a line, so that additions merge
export const WORKER_STRATEGIES: readonly WorkerStrategy[] = [
  jestStrategy,
  mochaPath,
  nodeTestPath,
  pytestStrategy,
  tapePath,
  vitestStrategy,
];
