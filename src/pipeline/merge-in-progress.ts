import { addedLines, type Change } from "../core/change.ts";
import type { Finding, Observation } from "../core/finding.ts";
import { GATES, type GateResult } from "../core/gates.ts";
import { count } from "../core/text.ts";
import type { GateStep } from "./plan.ts";
import { type PipelineRun, runGate } from "./run-gate.ts";

/**
 * During a merge, drops the findings that came in with another parent. Gates know only one base, so a
 * gate that found something is asked again from each other side, and what is new from all of them stays.
 */
export async function withoutInherited(
  run: PipelineRun,
  step: GateStep,
  result: GateResult,
  earlier: readonly Finding[],
): Promise<GateResult> {
  let { findings } = result;
  for (const side of run.otherSides) {
    if (findings.length === 0) break;
    if (GATES[step.gate].kind === "model") {
      // A model asked twice answers twice differently, so go by who wrote the line.
      findings = findings.filter((finding) => !isWrittenByOtherSide(finding, run.change, side));
      continue;
    }
    // The other side has other lines, so a shard's share of it would not be the same share.
    const second = await runGate(run, { ...step, share: undefined }, side, earlier);
    if (second.faults?.length || second.skipped !== undefined) continue;
    const alsoNew = new Set(second.findings.map(placeOf));
    // A failed suite is reported on some changed file, which differs by side, so its place cannot excuse it.
    const failsToo = GATES[step.gate].wholeMerge && second.findings.some(({ blocks }) => blocks === "always");
    findings = findings.filter(
      (finding) => alsoNew.has(placeOf(finding)) || (failsToo && finding.blocks === "always"),
    );
  }
  const inherited = result.findings.filter(
    (finding) => finding.blocks === "always" && !findings.includes(finding),
  );
  const caveat = `${count(inherited.length, "finding")} came with the other side of the merge`;
  return { ...(GATES[step.gate].wholeMerge && inherited.length > 0 && { caveat }), ...result, findings };
}

function placeOf({ rule, file, line }: Observation): string {
  return JSON.stringify([rule, file, line]);
}

function isWrittenByOtherSide({ file, line }: Observation, ours: Change, theirs: Change): boolean {
  const isAddedIn = (change: Change): boolean =>
    change.files.some((changed) => changed.path === file && addedLines(changed).has(line));
  return isAddedIn(ours) && !isAddedIn(theirs);
}
