import fs from "node:fs/promises";
import path from "node:path";
import { shippedPath } from "../../../../platform/package.ts";
import type { FastPath } from "../fast-path.ts";
import { runRota } from "./run.ts";

export const vitestPath: FastPath = {
  runner: "vitest",
  keepsPackages: true,
  run: (job) =>
    runRota(job, async (folder) => {
      const harness = JSON.stringify(shippedPath("dist/harness/vitest.cjs"));
      // Vite may refuse a file outside the project, but leaves one in node_modules to Node.
      const reporter = path.join(folder, "node_modules/reporter.mjs");
      await fs.mkdir(path.dirname(reporter));
      const load = `import { createRequire } from "node:module";\nconst harness = createRequire(${harness})(${harness});`;
      await fs.writeFile(reporter, `${load}\nexport default harness.Driver;\n`);
      return `--reporter=${reporter}`;
    }),
};

export const jestPath: FastPath = {
  runner: "jest",
  run: (job) => runRota(job, async () => `--runner=${shippedPath("dist/harness/jest.cjs")}`),
};
