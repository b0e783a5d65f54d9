import path from "node:path";
import { withPlaceholders } from "../../../../platform/placeholders.ts";
import type { Command } from "../../../../platform/process/run.ts";
import type { MutationEngine } from "./engine.ts";
import { readSchemaReport } from "./report-schema.ts";

/** Any tool that writes the mutation-testing-report-schema format to `{report}`. */
export function commandEngine(command: Command): MutationEngine {
  return {
    name: "mutation.engine",
    mutates: () => true,
    async run({ targets, root, scratch, run }) {
      const report = path.join(scratch, "report.json");
      await run(
        withPlaceholders(command, { files: targets.map(({ version }) => `./${version.path}`), report }),
      );
      return readSchemaReport(report, root);
    },
  };
}
