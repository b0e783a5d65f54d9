import fs from "node:fs/promises";
import path from "node:path";
import { shippedPath } from "../../../../../platform/package.ts";
import type { WorkerStrategy } from "../../../strategy.ts";
import { runWorkQueue } from "./run.ts";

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
