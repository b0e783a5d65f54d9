import type { Finding } from "../core/finding.ts";
import type { GateName, GateResult } from "../core/gates.ts";
import { ruleOn } from "../core/policy.ts";
import type { GateRow } from "../core/verdict.ts";

/** A gate's part of a verdict. */
export interface Outcome {
  row: GateRow;
  findings: Finding[];
  waived: Finding[];
}

/** `findings` are the result's observations once identified, without those that are waived. */
export function rowOf(gate: GateName, result: GateResult, findings: readonly Finding[], ms: number): GateRow {
  const { summary, gaps, faults, leftOut, tools } = result;
  return {
    gate,
    ...ruleOn(result, findings),
    ...withoutEmpty({ summary, gaps, faults, leftOut, tools }),
    ...(result.mutants && { mutants: result.mutants }),
    cached: result.cached ?? false,
    ms,
  };
}

function withoutEmpty<Fields extends Record<string, { length: number } | undefined>>(
  fields: Fields,
): Partial<Fields> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value?.length)) as Partial<Fields>;
}
