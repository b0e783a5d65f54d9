import fs from "node:fs/promises";
import path from "node:path";
import * as z from "zod";
import type { MutantResult } from "../../../../core/mutation/mutant.ts";
import { withPlaceholders } from "../../../../platform/placeholders.ts";
import type { Command } from "../../../../platform/process/run.ts";
import type { MutationEngine } from "./engine.ts";
import { HUNG, KILLED, type ReportedMutant, textBetween } from "./engine.ts";

const position = z.object({ line: z.number(), column: z.number() });
const mutant = z.object({
  status: z.string(),
  replacement: z.string().optional(),
  mutatorName: z.string(),
  location: z.object({ start: position, end: position }),
});
const report = z.object({
  files: z.record(z.string(), z.object({ source: z.string(), mutants: z.array(mutant) })),
});

const RESULTS: Record<string, MutantResult> = {
  Killed: KILLED,
  Timeout: HUNG,
  Survived: { kind: "survived" },
  NoCoverage: { kind: "uncovered" },
  CompileError: { kind: "invalid" },
  RuntimeError: { kind: "invalid" },
  Ignored: { kind: "invalid" },
};

/** Reads a file in the mutation-testing-report-schema format. */
export async function readSchemaReport(file: string, root: string): Promise<ReportedMutant[]> {
  const content = await fs
    .readFile(file, "utf8")
    .then(JSON.parse)
    .catch(() => undefined);
  const { data } = report.safeParse(content);
  if (!data) throw new Error("wrote no report in the mutation-testing-report-schema format");
  return Object.entries(data.files).flatMap(([name, { source, mutants }]) =>
    mutants.map(({ status, replacement, mutatorName, location: { start, end } }) => ({
      file: path.relative(root, path.resolve(root, name)),
      ...start,
      original: textBetween(source, start, end),
      replacement: replacement ?? mutatorName,
      result: RESULTS[status],
    })),
  );
}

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
