// The review's sections. All but the shadow lane's are always there, and say why when they did not run.
import { groupBy } from "../../core/lists.ts";
import type { AdvisoryItem, LaneRecords } from "../../core/review/advisory.ts";
import type { DroppedClaim, PassRecord } from "../../core/review/summary.ts";
import { count, squeeze } from "../../core/text.ts";
import type { Verdict } from "../../core/verdict.ts";
import { advisoryStatus, droppedIn, place } from "../wording.ts";
import { bullets, section, tableIfAny } from "./blocks.ts";
import { code, prose } from "./escape.ts";
import type { SeverityGroup } from "./findings.ts";

const ON_TRIAL = 'What it found is on trial, and counts only in "proofmark stats".';

export function reviewSections(verdict: Verdict, grades: readonly SeverityGroup[]): string[] {
  const { passes = [], accepted = [], warnings = [], learned = [] } = verdict.review ?? {};
  const reports = [...groupBy(passes, ({ pass }) => pass)].flatMap(([pass, records]) =>
    passReport(pass, records, grades),
  );
  const shadow = verdict.review?.lanes?.shadow;
  return [
    "## Review passes",
    ...(reports.length > 0 ? reports : [`No pass was finished. ${whyNot(verdict)}`]),
    ...section("### Claims that did not hold up", [claimTable(droppedIn(verdict.review))]),
    ...section("### Fixed since an earlier round", [claimTable(accepted)]),
    ...section("### Notes on the review", [bullets(warnings.map(prose))]),
    ...section('### Facts that "proofmark learn" would keep', [bullets(learned.map(prose))]),
    ...laneSection("Overseer", "overseer", verdict, "It raised no objection."),
    ...laneSection("Prose review", "prose", verdict, "It found nothing to remark on."),
    ...(shadow && !shadow.idle ? laneSection("Shadow review", "shadow", verdict, ON_TRIAL) : []),
  ];
}

function whyNot({ gates }: Verdict): string {
  const row = gates.find(({ gate }) => gate === "review");
  if (!row) return "The review was not part of this run.";
  const lead = row.result === "SKIP" ? "The review was skipped" : `The review's result is ${row.result}`;
  return prose(`${[lead, row.reason ?? row.summary].filter(Boolean).join(": ").replace(/\.$/, "")}.`);
}

/** What a pass said in its own words, before its claims were merged with those of others. */
function passReport(
  pass: string,
  records: readonly PassRecord[],
  grades: readonly SeverityGroup[],
): string[] {
  const cycles = records.map(({ cycle, model, lenses, claims }) => {
    const through = lenses.length > 0 ? `, through ${lenses.join(", ")}` : "";
    return prose(`Cycle ${cycle}: ${count(claims, "claim")} from ${model}${through}.`);
  });
  const rows = grades
    .flatMap(({ numbered }) => numbered)
    .flatMap(([number, finding]) => {
      const own = finding.claims?.filter((claim) => claim.pass === pass);
      return (own ?? (finding.passes?.includes(pass) ? [finding] : [])).map(({ line, severity, issue }) => [
        number,
        severity,
        code(place({ file: finding.file, line })),
        prose(issue),
      ]);
    });
  return [
    `### ${prose(pass)}`,
    bullets(cycles),
    tableIfAny(["Finding", "Severity", "Place", "Claim"], rows) || "No finding stands from this pass.",
  ];
}

function claimTable(claims: readonly DroppedClaim[]): string {
  const rows = claims.map((claim) => [code(place(claim)), prose(claim.issue), prose(claim.reason)]);
  return tableIfAny(["Place", "Claim", "Why"], rows);
}

function laneSection(title: string, lane: keyof LaneRecords, verdict: Verdict, whenSilent: string): string[] {
  const record = verdict.review?.lanes?.[lane];
  const advice = verdict.review?.advisory.filter((item) => item.lane === lane) ?? [];
  return [
    `## ${title}`,
    `**Status:** ${record ? prose(advisoryStatus(record)) : `absent. ${whyNot(verdict)}`}`,
    bullets(advice.map(adviceItem)) || (record?.status === "ran" ? whenSilent : ""),
  ];
}

function adviceItem({ id, tier, file, line, issue, quote }: AdvisoryItem): string {
  const parts = [
    `**${tier}**`,
    file && code(place({ file, line })),
    prose(issue),
    quote && code(squeeze(quote)),
    code(id),
  ];
  return parts.filter(Boolean).join(" · ");
}
