import { sumOf } from "../../core/lists.ts";
import { isAtLeast } from "../../core/severity.ts";
import type { Verdict } from "../../core/verdict.ts";
import { type PipelineRun, runGate } from "../../pipeline/run-gate.ts";
import type { NamedTest } from "./criteria.ts";
import type { MutantEvidence } from "./record.ts";

/**
 * The survivors that break the chain in any profile, as sentences. They are those that a test could surely kill: a
 * call tells them from the real code, or no test runs them. Where the tests killed none, every survivor counts.
 */
export function objectionsOfMutants({ gates, findings }: Verdict): string[] {
  const killed = gates.find(({ gate }) => gate === "mutation")?.mutants?.killed;
  return findings
    .filter(({ gate, severity }) => gate === "mutation" && isAtLeast(severity, "P2"))
    .filter(({ witness, rule }) => witness !== undefined || rule === "uncovered" || killed === 0)
    .map(({ file, line, issue, suggestion }) => `${file}:${line}: ${issue} ${suggestion}`);
}

/** What the mutation gate found in `verdict`. `run` is of the same change, and only recalls that gate's result. */
export async function mutantEvidenceOf(
  verdict: Verdict,
  run: PipelineRun,
  tests: readonly NamedTest[],
): Promise<MutantEvidence> {
  const row = verdict.gates.find(({ gate }) => gate === "mutation");
  if (!row?.mutants) return { total: 0, killed: 0, untried: row?.reason };
  const step = { gate: row.gate, mode: "warn" as const, rememberedOnly: true, after: [], needs: [] };
  const { killedBy = {} } = await runGate(run, step, run.change, []);
  const files = [...new Set(tests.flatMap(({ file }) => file ?? []))];
  const isKnown = files.length > 0 && Object.keys(killedBy).length > 0;
  return {
    total: row.mutants.total,
    killed: row.mutants.killed,
    killedByItsTests: isKnown ? sumOf(files, (file) => killedBy[file] ?? 0) : undefined,
    untried: row.gaps?.join(" "),
  };
}
