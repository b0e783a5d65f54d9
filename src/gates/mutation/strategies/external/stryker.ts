import path from "node:path";
import { isJavaScript } from "../../../../projects/javascript.ts";
import { type MutationEngine, spansOf } from "./engine.ts";
import { readSchemaReport } from "./report-schema.ts";

export const stryker: MutationEngine = {
  name: "stryker",
  needs: { program: "stryker", install: "npm install --save-dev @stryker-mutator/core" },
  mutates: isJavaScript,
  async run({ targets, root, run }) {
    const ranges = targets.flatMap(({ version, lines }) =>
      spansOf(lines).map(([first, last]) => `${version.path}:${first}-${last}`),
    );
    // It exits 1 for a score under the project's threshold. A run that failed writes no report.
    const ending = await run(
      ["stryker", "run", "--inPlace", "--reporters=json", `--mutate=${ranges.join(",")}`],
      [0, 1],
    );
    const [, written] = /report can be found at: (\S+)/.exec(ending.stdout) ?? [];
    if (!written)
      throw new Error(
        `wrote no report: ${/ERROR Stryker\S* (.*)/.exec(ending.stdout)?.[1] ?? ending.stderr}`,
      );
    return readSchemaReport(path.resolve(root, decodeURI(written.replace(/^file:\/\//, ""))), root);
  },
};
