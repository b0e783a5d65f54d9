import type { Finding } from "../core/finding.ts";
import type { GateName, GateResult } from "../core/gates.ts";
import { decideResult, sortFindings, statusOf } from "../core/policy.ts";
import type { GateRow, Verdict } from "../core/verdict.ts";
import { type ChangeWaivers, listWaivers } from "../core/waiver.ts";

/** A gate's part of a verdict. */
export interface GateOutcome {
  row: GateRow;
  findings: Finding[];
  waived: Finding[];
}

/** `findings` are the result's observations once identified, without those that are waived. */
export function rowOf(gate: GateName, result: GateResult, findings: readonly Finding[], ms: number): GateRow {
  const { summary, gaps, faults, leftOut, tools, calls, notCompared } = result;
  return {
    gate,
    ...decideResult(result, findings),
    ...withoutEmpty({ summary, gaps, faults, leftOut, tools, notCompared }),
    ...(calls !== undefined && { calls }),
    ...(result.mutants && { mutants: result.mutants }),
    cached: result.cached ?? false,
    ms,
  };
}

/** As much of a verdict as follows from its gates, whether one machine ran them or several. */
export function assembleVerdict(
  judged: Pick<Verdict, "profile" | "route" | "change" | "gates">,
  outcomes: readonly GateOutcome[],
  known: ChangeWaivers,
): Omit<Verdict, "notes" | "ms"> {
  const status = statusOf(judged.gates);
  const waived = sortFindings(outcomes.flatMap((outcome) => outcome.waived));
  const waivers = listWaivers(known, waived);
  return {
    version: 1,
    passed: status === "pass",
    status,
    ...judged,
    findings: sortFindings(outcomes.flatMap((outcome) => outcome.findings)),
    ...(waived.length > 0 && { waived }),
    ...(waivers.length > 0 && { waivers }),
  };
}

function withoutEmpty<Fields extends Record<string, { length: number } | undefined>>(
  fields: Fields,
): Partial<Fields> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value?.length)) as Partial<Fields>;
}
