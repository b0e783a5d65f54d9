import fs from "node:fs/promises";
import path from "node:path";
import type { MutantResult } from "../../../../core/mutation/mutant.ts";
import { linesOf } from "../../../../core/text.ts";
import {
  type EngineTarget,
  HUNG,
  KILLED,
  type MutationEngine,
  type SourcePosition,
  spansOf,
  textBetween,
} from "./engine.ts";

interface CargoOutcome {
  summary: string;
  scenario:
    | "Baseline"
    | { Mutant: { file: string; replacement: string; span: { start: SourcePosition; end: SourcePosition } } };
}

const RESULTS: Record<string, MutantResult> = {
  CaughtMutant: KILLED,
  Timeout: HUNG,
  MissedMutant: { kind: "survived" },
  Unviable: { kind: "invalid" },
};

/** All caught, some missed, some timed out. */
const FINISHED = [0, 2, 3];

export const cargoMutants: MutationEngine = {
  name: "cargo-mutants",
  needs: { program: "cargo-mutants", install: "cargo install --locked cargo-mutants" },
  mutates: (file) => file.endsWith(".rs"),
  async run({ targets, scratch, run }) {
    const diff = path.join(scratch, "change.diff");
    await fs.writeFile(diff, targets.map(asAdditions).join(""));
    const flags = ["--workspace", "--in-place", "--in-diff", diff, "--output", scratch];
    const { stdout, stderr } = await run(["cargo-mutants", "mutants", ...flags], FINISHED);
    if (/No mutants (to filter|found)|Found 0 mutants/.test(stdout + stderr)) return [];

    const report = await fs.readFile(path.join(scratch, "mutants.out/outcomes.json"), "utf8");
    return (JSON.parse(report).outcomes as CargoOutcome[]).flatMap(({ scenario, summary }) => {
      if (scenario === "Baseline") return [];
      const { file, span, replacement } = scenario.Mutant;
      const text = targets.find(({ version }) => version.path === file)?.version.text ?? "";
      return {
        file,
        ...span.start,
        original: textBetween(text, span.start, span.end),
        replacement,
        result: RESULTS[summary],
      };
    });
  },
};

/** A patch that adds just the lines to mutate. */
function asAdditions({ version, lines }: EngineTarget): string {
  const text = linesOf(version.text);
  let added = 0;
  const hunks = spansOf(lines).map(([first, last]) => {
    const body = text.slice(first - 1, last).map((line) => `+${line}\n`);
    const header = `@@ -${first - 1 - added},0 +${first},${body.length} @@\n`;
    added += body.length;
    return header + body.join("");
  });
  return `--- a/${version.path}\n+++ b/${version.path}\n${hunks.join("")}`;
}
